import type { Event } from '../../domain/events/schemas.ts';
import { metresBetween } from '../../domain/geography.ts';
import { toSeconds } from '../../domain/time.ts';
import { stationsOf } from '../../pipelines/simulator/stations.ts';
import { kmToClear, shortestPath } from '../../pipelines/simulator/tracks.ts';

/**
 * Follows each unit through the events of one railway as a reader of them would, and throws at the first
 * that could not have happened.
 */
export function replay(events: readonly Event[]): void {
  // A unit that is left behind is taken off its trains only afterwards.
  const cuts = events.filter((event) => event.type === 'duty.cut');
  const stations = new Map();
  const units = new Map();
  const trips = new Map();
  const duties = new Map();
  const blockages = new Map();
  const unfit = new Map();
  const underWay = new Set();
  const hopsOf = ({ trip, date, from, to }) => trips.get(`${date} ${trip}`).slice(from ?? 0, to);

  function depart(event, now) {
    const hop = hopsOf(event)[event.call];
    ensure(!hop.cancelled && !hop.departed, event, 'a cancelled or repeated hop');
    ensure(now >= hop.departure, event, 'early');
    ensure(hop.duties.size > 0, event, 'no unit');
    hop.departed = now;
    const isLeftBehind = ({ id }) =>
      cuts.some(
        (cut) =>
          cut.duty === id && toSeconds(cut.after) <= hop.departure && hop.departure < toSeconds(cut.until),
      );
    hop.units = [...hop.duties]
      .filter((duty) => !isLeftBehind(duty))
      .map((duty) => duty.units.findLast(({ after }) => after <= hop.departure).unit);
    for (const id of hop.units) {
      const unit = units.get(id);
      const isThrough = [hop.trip, hop.continues].includes(unit.hop?.trip);
      const turn = isThrough ? 0 : (stations.get(hop.from).minTurnaround ?? 180);
      ensure(unit.station === hop.from, event, `${id} is not there`);
      ensure(now >= unit.arrived + turn, event, `${id} has not turned`);
      ensure(![...unfit.values()].includes(id), event, `${id} is unfit`);
      Object.assign(unit, { station: undefined, hop });
    }
    for (const blockage of blockages.values()) ensure(!uses(hop, blockage), event, 'leaves for a blockage');
    underWay.add(hop);
  }

  function arrive(event, now) {
    const hop = hopsOf(event)[event.call - 1];
    ensure(underWay.delete(hop), event, 'never left');
    const { km } = pathOf(hop);
    ensure(km / (now - hop.departed) < 160 / 3600, event, 'too fast');
    for (const blockage of blockages.values()) {
      // A train may come in if it had left the section behind, even at the top speed, when it closed.
      const reach = ((toSeconds(blockage.start) - hop.departed) * 160) / 3600;
      const section = pathOf(blockage).sections[0];
      ensure(reach >= kmToClear(pathOf(hop), section) || !uses(hop, blockage), event, 'passed a blockage');
    }
    for (const id of hop.units) Object.assign(units.get(id), { station: hop.to, arrived: now });
  }

  function swap({ date, duties: ids, after }) {
    const pair = ids.map((id) => duties.get(`${date} ${id}`));
    const later = pair.map((duty) => duty.hops.filter((hop) => hop.departure >= toSeconds(after)));
    for (const [side, duty] of pair.entries()) for (const hop of later[side]) hop.duties.delete(duty);
    for (const [side, duty] of pair.entries()) {
      duty.hops = [...duty.hops.filter((hop) => !later[side].includes(hop)), ...later[1 - side]];
      for (const hop of later[1 - side]) hop.duties.add(duty);
    }
  }

  for (const event of events) {
    const now = toSeconds(event.at);
    switch (event.type) {
      case 'station.set':
        stations.set(event.station, event);
        break;
      case 'unit.set':
        if (!units.has(event.unit)) units.set(event.unit, { station: event.station, arrived: 0 });
        ensure(!event.station || event.station === units.get(event.unit).station, event, 'is not there');
        break;
      case 'trip.set': {
        const { trip, continues, date, calls } = event;
        const hops = calls.slice(1).map(({ station: to }, index) => {
          const { station: from, departure } = calls[index];
          return { trip, continues, from, to, departure: toSeconds(departure), duties: new Set() };
        });
        ensure(!trips.has(`${date} ${trip}`), event, 'a repeated trip');
        trips.set(`${date} ${trip}`, hops);
        break;
      }
      case 'duty.set': {
        if (!event.unit) break;
        const hops = event.legs.flatMap((leg) => hopsOf({ ...leg, date: event.date }));
        const duty = { id: event.duty, hops, units: [{ unit: event.unit, after: 0 }] };
        for (const hop of hops) hop.duties.add(duty);
        duties.set(`${event.date} ${event.duty}`, duty);
        break;
      }
      case 'duty.assigned':
        duties
          .get(`${event.date} ${event.duty}`)
          .units.push({ unit: event.unit, after: toSeconds(event.after) });
        break;
      case 'duties.swapped':
        swap(event);
        break;
      case 'trip.cancelled':
        for (const hop of hopsOf(event)) {
          ensure(!hop.departed, event, 'cancelled after it left');
          hop.cancelled = true;
        }
        break;
      case 'trip.reinstated':
        for (const hop of hopsOf(event)) hop.cancelled = false;
        break;
      case 'trip.removed':
        trips.delete(`${event.date} ${event.trip}`);
        break;
      case 'trip.departed':
        depart(event, now);
        break;
      case 'trip.arrived':
        arrive(event, now);
        break;
      case 'unit.located': {
        if (event.station) break;
        const { hop, station } = units.get(event.unit);
        const { from, to, km } = pathOf(station ? { from: station, to: station } : hop);
        const detour = metresBetween(from, event) + metresBetween(event, to) - km * 1000;
        ensure(detour < 50, event, 'a fix off its hop');
        break;
      }
      case 'blockage.set':
        if (event.to) blockages.set(event.blockage, event);
        break;
      case 'blockage.lifted':
        blockages.delete(event.blockage);
        break;
      case 'defect.reported':
        if (['out-of-service', 'immobile'].includes(event.effect)) unfit.set(event.defect, event.unit);
        break;
      case 'defect.cleared':
        unfit.delete(event.defect);
    }
  }
  for (const hop of [...trips.values()].flat()) {
    ensure(hop.cancelled || (hop.departed && !underWay.has(hop)), { ...hop, duties: undefined }, 'never ran');
  }
}

function ensure(holds, event, fault) {
  if (!holds) throw new Error(`${fault}: ${JSON.stringify(event)}`);
}

const paths = new Map();

function pathOf({ from, to }) {
  const key = `${from} ${to}`;
  if (!paths.has(key)) paths.set(key, shortestPath(...stationsOf(key)));
  return paths.get(key);
}

function uses(hop, blockage) {
  return pathOf(hop).sections.includes(pathOf(blockage).sections[0]);
}
