import type { Event } from '../../domain/events/schemas.ts';
import type { Facts } from '../../domain/facts/maps.ts';
import { sectionKey } from '../../domain/facts/network.ts';
import { removedAt, sameData } from '../../domain/facts/subjects.ts';
import { type Seconds, toIso, toSeconds } from '../../domain/time.ts';
import { eventOf, STAMP } from './subjects.ts';

export interface Times {
  /** From when the place and kilometres of a new unit count, and those of one whose row has changed. */
  readonly added: Seconds;
  readonly changed: Seconds;
  /** Appointments that ended before this have been forgotten. */
  readonly horizon: Seconds;
}

/** The events that bring a service's network, fleet and appointments in line with the sheets. */
export function standingChanges(standing: readonly Event[], facts: Facts, times: Times): Event[] {
  const current = standing.flatMap((event): Event | [] => {
    if (event.type === 'maintenance.set' && toSeconds(event.end) < times.horizon) return [];
    if (event.type !== 'unit.set') return event;
    // Setting a unit again would undo what has been carried forward, or what another source has said since.
    const old = facts.units.get(event.unit);
    const { unitType, station, kmToService } = event;
    if (sameData(old?.listed, { unitType, station, kmToService })) return [];
    const from = old?.listed ? times.changed : times.added;
    return { ...event, at: toIso(Math.max(from, old?.at ?? 0, removedAt(facts, facts.units, event.unit))) };
  });
  return [...withdrawals(standing, facts), ...current];
}

/** Stations, sections and types cannot be removed, so they lose what the sheets said of them. */
function* withdrawals(standing: readonly Event[], facts: Facts): Generator<Event> {
  const kept = new Set(standing.map((event) => `${event.type} ${keyOf(event)}`));
  const isGone = (type: string, key: string): boolean => !kept.has(`${type}.set ${key}`);
  for (const { at, unit, listed } of facts.units.values())
    if (listed && isGone('unit', unit)) yield eventOf('unit.removed', { unit, at: toIso(at) });
  const planned = <Fact extends { at: Seconds }>(all: Fact[]): Fact[] =>
    all.filter(({ at }) => at === toSeconds(STAMP.at));
  for (const { maintenance } of planned(facts.maintenance.values()))
    if (isGone('maintenance', maintenance)) yield eventOf('maintenance.removed', { maintenance });
  for (const { unitType } of planned(facts.unitTypes.values()))
    if (isGone('unit-type', unitType)) yield eventOf('unit-type.set', { unitType });
  for (const { from, to } of planned(facts.sections.values()))
    if (isGone('section', sectionKey(from, to))) yield eventOf('section.set', { from, to });
  for (const { at, station, name, position, ...own } of planned(facts.stations.values()))
    if (isGone('station', station) && Object.values(own).some((value) => value !== undefined))
      yield eventOf('station.set', { station, name, ...position });
}

function keyOf(event: Event): string | undefined {
  switch (event.type) {
    case 'station.set':
      return event.station;
    case 'section.set':
      return sectionKey(event.from, event.to);
    case 'unit-type.set':
      return event.unitType;
    case 'unit.set':
      return event.unit;
    case 'maintenance.set':
      return event.maintenance;
  }
}
