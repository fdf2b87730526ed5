import { platformChange } from './facts/alterations.ts';
import { datedKey, departureFrom, findRange, plannedTimes, type Range } from './facts/calls.ts';
import type { Facts } from './facts/maps.ts';
import type { Alterations, Blockage, Duty } from './facts/types.ts';
import type { Seconds } from './time.ts';

/** A trip as it was planned, before any retiming. */
export interface PlannedTrip {
  readonly trip: string;
  readonly date: string;
  readonly stations: readonly string[];
  /** Arrival at call 0, departure from call 0, arrival at call 1, and so on. */
  readonly times: readonly Seconds[];
}

export interface WorkedLeg extends Range {
  readonly trip: PlannedTrip;
  readonly departure: Seconds;
  readonly unit?: string;
}

/** A duty, with its legs as they now are. */
export interface WorkedDuty extends Pick<Duty, 'duty' | 'date' | 'source' | 'planned' | 'decisions'> {
  readonly legs: readonly WorkedLeg[];
}

/** What a feed reader may ask of the engine, so that it need remember nothing itself. */
export interface Timetable {
  /** The trip on every service day on which it is known. */
  instances(trip: string): readonly PlannedTrip[];
  /** The platform to which a call has been moved, if it has. */
  changedPlatform(trip: PlannedTrip, call: number): string | undefined;
  /** The trips that were in a source's latest `trip.updated` events, and have not left its feed. */
  updatedBy(source: string): readonly PlannedTrip[];
  /** The cancellations and platform changes of a source. */
  alteredBy(source: string): readonly (Alterations & { readonly trip: PlannedTrip })[];
  /** The blockages that a source has set, and that are not lifted. */
  blockedBy(source: string): readonly Blockage[];
  /** The duties that a source has set, or on which it took the last decision. */
  dutiesBy(source: string): readonly WorkedDuty[];
  dutiesOn(trip: PlannedTrip): readonly WorkedDuty[];
  /** Whether a unit has been set, or a duty has it. */
  hasUnit(unit: string): boolean;
  /** Every source of an update, cancellation, blockage or position that is known. */
  sources(): ReadonlySet<string>;
}

export function timetableOf(facts: Facts): Timetable {
  const worked = (duty: Duty): WorkedDuty => ({
    ...duty,
    legs: duty.legs.flatMap(({ tripKey, from, to, unit }) => {
      const trip = facts.trips.get(tripKey);
      const range = trip && findRange(trip, from, to);
      return range ? { trip, ...range, unit, departure: plannedTimes(trip)[departureFrom(range.from)] } : [];
    }),
  });

  return {
    instances: (trip) =>
      [...facts.trips.hash('date').items()].flatMap(
        (date) => facts.trips.get(datedKey(String(date), trip)) ?? [],
      ),
    changedPlatform: ({ date, trip }, call) => platformChange(facts, datedKey(date, trip), call)?.platform,
    updatedBy: (source) => facts.trips.values(facts.progress.hash('listedBy').keys(source)),
    alteredBy: (source) =>
      [...facts.alterations.keys()].flatMap((key) => {
        const [trip, altered] = [facts.trips.get(key), facts.alterations.get(key)];
        if (!trip || !altered) return [];
        const cancellations = altered.cancellations.filter((fact) => fact.source === source);
        return { trip, cancellations, platforms: altered.platforms.filter((fact) => fact.source === source) };
      }),
    blockedBy: (source) =>
      facts.blockages
        .values()
        .filter((blockage) => blockage.source === source && blockage.liftedAt === undefined),
    dutiesBy: (source) =>
      facts.duties
        .values()
        .filter((duty) => duty.source === source || duty.decisions.at(-1)?.by === source)
        .map(worked),
    dutiesOn: ({ date, trip }) => facts.duties.find('tripKey', datedKey(date, trip)).map(worked),
    hasUnit: (unit) => facts.units.get(unit) !== undefined || facts.duties.hash('unit').keys(unit).size > 0,
    sources: () =>
      new Set([
        ...[...facts.progress.hash('listedBy').items()].map(String),
        ...[
          ...facts.alterations.values().flatMap(({ cancellations }) => cancellations),
          ...facts.blockages.values(),
          ...facts.positions.values(),
        ].flatMap(({ source }) => source ?? []),
      ]),
  };
}
