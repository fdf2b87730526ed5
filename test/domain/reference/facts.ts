import { callIndex, dated, seconds, visitName } from './calls.ts';
import { crewsOf } from './crews.ts';
import { assign, shorten, swap } from './legs.ts';
import { liveStateOf, outlasting, record } from './live.ts';

/** Drops repeated ids and retracted events. */
function inForce(events) {
  const retracted = events.filter(({ type }) => type === 'event.retracted').map(({ event }) => event);
  const isFirst = (event, index) => events.findIndex(({ id }) => id === event.id) === index;
  return events.filter(
    (event, index) => !event.id || (isFirst(event, index) && !retracted.includes(event.id)),
  );
}

/** A newer removal outdates all about its trip or duty, and a newer plan outdates older plans and removals. */
function outdates(known, event) {
  const isPlan = ({ type }) => /^(trip|duty)\.(set|removed)$/.test(type);
  if (!isPlan(known) || known.date !== event.date || seconds(known.at) <= seconds(event.at)) return false;
  const same = known.trip ? known.trip === event.trip : (event.duties ?? [event.duty]).includes(known.duty);
  return same && (known.type.endsWith('removed') || isPlan(event));
}

/** The newest event on each subject, unless that is its removal. */
function newest(events, [set, removed], subject) {
  const found = new Map();
  for (const event of events.toSorted((a, b) => seconds(a.at) - seconds(b.at))) {
    if (event.type === set) found.set(subject(event), event);
    if (event.type === removed) found.delete(subject(event));
  }
  return found;
}

function setTrip(trips, event) {
  const key = dated(event.date, event.trip);
  const old = trips.get(key);
  const content = JSON.stringify([event.calls, event.empty, event.seatsNeeded, event.continues]);
  if (old?.content === content) return;
  const calls = event.calls.map((call, index) => {
    const earlier = event.calls.slice(0, index).filter(({ station }) => station === call.station);
    return { ...call, visit: visitName(call.station, earlier.length) };
  });
  const published = calls
    .flatMap(({ arrival, departure }) => [arrival ?? departure, departure ?? arrival])
    .map(seconds);
  const trip = { ...event, key, content, calls, published, planned: published, retimings: [] };
  trips.set(key, { ...trip, statements: old ? outlasting(old, trip) : [] });
}

function retime(trip, { at, call, departure }) {
  const moment = 2 * callIndex(trip, call) + 1;
  const shift = seconds(departure) - trip.planned[moment];
  trip.planned = trip.planned.map((time, index) => (index >= moment ? time + shift : time));
  trip.retimings.push({ at: seconds(at), planned: trip.planned });
}

function setDuty(duties, event) {
  const key = dated(event.date, event.duty);
  const content = JSON.stringify([event.legs, event.unit, event.unitType]);
  if (duties.get(key)?.content === content) return;
  const unit = event.unit ?? null;
  const legs = event.legs.map((leg) => ({ ...leg, date: leg.date ?? event.date, unit }));
  duties.set(key, { ...event, content, unit, legs, handovers: [], decisions: [] });
}

function apply(facts, event) {
  const { trips, duties } = facts;
  const { type, date } = event;
  const trip = trips.get(dated(date, event.trip));
  const duty = (name) => duties.get(dated(date, name));
  if (type === 'trip.set') setTrip(trips, event);
  else if (type === 'trip.removed') trips.delete(dated(date, event.trip));
  else if (type === 'trip.retimed') retime(trip, event);
  else if (type.startsWith('trip.')) record(trip, event);
  else if (type === 'unit.oriented') facts.visits.set(event, trip?.calls[callIndex(trip, event.call)]?.visit);
  else if (type === 'duty.set') setDuty(duties, event);
  else if (type === 'duty.removed') duties.delete(dated(date, event.duty));
  else if (type === 'duty.assigned') assign(facts, duty(event.duty), event);
  else if (type === 'duty.cut') shorten(facts, duty(event.duty), event);
  else if (type === 'duties.swapped') swap(facts, event.duties.map(duty), event);
}

/**
 * What the events add up to. It takes those that were let in, in the order in which they were, so it knows
 * nothing of waiting, activation or refusal.
 */
export function factsOf(all) {
  const events = inForce(all);
  const facts = {
    stations: newest(events, ['station.set'], ({ station }) => station),
    sections: newest(events, ['section.set'], ({ from, to }) => [from, to].sort().join()),
    types: newest(events, ['unit-type.set'], ({ unitType }) => unitType),
    units: newest(events, ['unit.set', 'unit.removed'], ({ unit }) => unit),
    appointments: newest(events, ['maintenance.set', 'maintenance.removed'], (event) => event.maintenance),
    defects: newest(events, ['defect.reported', 'defect.cleared'], ({ defect }) => defect),
    blockages: newest(events, ['blockage.set', 'blockage.lifted'], ({ blockage }) => blockage),
    fixes: newest(events, ['unit.located'], ({ unit }) => unit),
    orientations: newest(events, ['unit.oriented'], ({ unit }) => unit),
    events: all,
    crews: crewsOf(events),
    /** The call that each orientation named, as the trip then was. */
    visits: new Map(),
    trips: new Map(),
    duties: new Map(),
  };
  for (const [index, event] of events.entries()) {
    if (!events.slice(0, index).some((earlier) => outdates(earlier, event))) apply(facts, event);
  }
  for (const trip of facts.trips.values()) Object.assign(trip, liveStateOf(trip));
  return facts;
}
