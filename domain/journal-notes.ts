// What the journal notes beside each step, so that it can be counted later without the plan of its day.

import type { ChangeSet } from '../grid/grid.ts';
import type { Conflict } from './conflict.ts';
import type { Engine, Result } from './engine.ts';
import type { Event } from './events/schemas.ts';
import { datedKey } from './facts/calls.ts';
import type { Facts } from './facts/maps.ts';
import type { Defect, Duty, Progress } from './facts/types.ts';
import type { Call, Entry, Facets, Step } from './journal.ts';
import type { Seconds } from './time.ts';

/** Completes a step that has just been taken, whose writes begin at `mark`. */
export function entryOf(
  engine: Engine,
  step: Step,
  { outcomes, changes }: Result,
  time: Seconds,
  mark: number,
): Entry {
  const { facts } = engine.railway;
  const entry: Entry = Object.assign(step, { time });
  if (outcomes.length > 0) {
    const arrivals = 'arrivals' in step ? step.arrivals : [];
    if (outcomes.some(({ arrival, status }, index) => status !== 'applied' || arrival !== arrivals[index]))
      entry.outcomes = outcomes;
    let touched: Map<string, Set<string>> | undefined;
    let isOpen: Map<string, boolean> | undefined;
    entry.facets = outcomes.map(({ arrival: { event }, status }): Facets => {
      if (status === 'applied' && (event.type === 'defect.reported' || event.type === 'defect.cleared')) {
        isOpen ??= defectsBefore(facts, engine.grid.writes.slice(mark));
        const wasOpen = isOpen.get(event.defect) ?? facts.defects.get(event.defect) !== undefined;
        isOpen.set(event.defect, event.type === 'defect.reported');
        if (wasOpen && event.type === 'defect.reported') {
          const [line, station, unitType] = facetsOfEvent(facts, event);
          return [line, station, unitType, undefined, true];
        }
      }
      const keys = status === 'applied' ? keysToUnits(event) : undefined;
      if (!keys) return facetsOfEvent(facts, event);
      touched ??= unitsTouched(facts, engine.grid.writes);
      const units = new Set(keys.flatMap((key) => [...(touched?.get(key) ?? [])]));
      const [line, station, unitType] = facetsOfEvent(facts, event);
      return [line, station, unitType, [...units].sort()];
    });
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

/** For each defect that the writes have changed, whether it was open before them. */
function defectsBefore({ defects }: Facts, writes: ChangeSet): Map<string, boolean> {
  const wasOpen = new Map<string, boolean>();
  for (const { map, key, before } of writes)
    if (map === defects) wasOpen.getOrInsert(key, before !== undefined);
  return wasOpen;
}

/** Of the duties or the defect through which an event concerns units that it does not name. */
function keysToUnits(event: Event): string[] | undefined {
  if (event.type === 'defect.cleared') return [event.defect];
  if (event.type === 'duties.swapped') return event.duties.map((duty) => datedKey(event.date, duty));
  const isOnDuty = event.type === 'duty.assigned' || event.type === 'duty.cut';
  return isOnDuty ? [datedKey(event.date, event.duty)] : undefined;
}

/** By duty or defect: the units whose work or fitness the writes have changed. */
function unitsTouched({ duties, defects }: Facts, writes: ChangeSet): Map<string, Set<string>> {
  const touched = new Map<string, Set<string>>();
  for (const { map, key, before, after } of writes) {
    if ((map !== duties && map !== defects) || !before) continue;
    const [was, is] = [before, after].map((each) => new Set((each as Duty | undefined)?.legs));
    for (const { unit } of map === duties ? was.symmetricDifference(is) : [before as Defect])
      if (unit !== undefined) touched.getOrInsert(key, new Set()).add(unit);
  }
  return touched;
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
