// What the journal notes beside each step, so that it can be counted later without the plan of its day.

import type { ChangeSet } from '../grid/grid.ts';
import type { Conflict } from './conflict.ts';
import type { Engine, Result } from './engine.ts';
import type { Event } from './events/schemas.ts';
import { datedKey } from './facts/calls.ts';
import type { Facts } from './facts/maps.ts';
import type { Progress } from './facts/types.ts';
import type { Call, Entry, Facets, Step } from './journal.ts';
import type { Seconds } from './time.ts';

/** Completes a step that has just been taken. */
export function entryOf(engine: Engine, step: Step, { outcomes, changes }: Result, time: Seconds): Entry {
  const { facts } = engine.railway;
  const entry: Entry = Object.assign(step, { time });
  if (outcomes.length > 0) {
    const arrivals = 'arrivals' in step ? step.arrivals : [];
    if (outcomes.some(({ arrival, status }, index) => status !== 'applied' || arrival !== arrivals[index]))
      entry.outcomes = outcomes;
    entry.facets = outcomes.map(({ arrival }) => facetsOfEvent(facts, arrival.event));
  }
  if (changes.length > 0) {
    entry.changes = changes.map((change) => {
      const closed = change.change === 'closed' ? engine.conflicts.closed.get(change.conflict.id) : undefined;
      const facets = facetsOfConflict(facts, change.conflict);
      return closed?.openedAt ? [change, facets, closed.closedAt - closed.openedAt] : [change, facets];
    });
  }
  return entry;
}

function facetsOfEvent(facts: Facts, event: Event): Facets {
  const trip = 'trip' in event && event.date ? facts.trips.get(datedKey(event.date, event.trip)) : undefined;
  const place =
    'call' in event
      ? event.call
      : 'station' in event
        ? event.station
        : 'from' in event
          ? event.from
          : undefined;
  const unit = 'unit' in event && event.unit ? facts.units.get(event.unit) : undefined;
  return [
    trip?.line,
    typeof place === 'number' ? trip?.stations[place] : (place ?? undefined),
    unit?.unitType,
  ];
}

/** A conflict counts for the line of its last trip, which is the one that suffers, and for the type of its first unit. */
function facetsOfConflict(facts: Facts, { date, trips, station, units }: Conflict): Facets {
  return [
    facts.trips.get(datedKey(date, trips.at(-1) ?? ''))?.line,
    station,
    facts.units.get(units[0])?.unitType,
  ];
}

/** The calls that a commit's changes bring word of, as the grid stands after them. */
export function callsIn(facts: Facts, changes: ChangeSet): Call[] {
  const calls: Call[] = [];
  for (const { map, key, before, after } of changes) {
    if (map !== facts.progress) continue;
    const [known = [], actuals = []] = [before, after].map((each) => (each as Progress | undefined)?.actuals);
    const trip = facts.trips.get(key);
    if (actuals === known || !trip || trip.empty) continue;
    const seen = new Set(known.map(({ moment }) => moment));
    for (const [index, { moment, delay }] of actuals.entries()) {
      const call = moment / 2;
      const isArrival = Number.isInteger(call) && call > 0 && !trip.passes?.includes(call);
      if (isArrival && !seen.has(moment) && actuals[index + 1]?.moment !== moment)
        calls.push([trip.trip, trip.line, trip.stations[call], delay, trip.times[moment] + delay]);
    }
  }
  return calls;
}
