import type { Event } from '../../domain/events/schemas.ts';
import { toIso } from '../../domain/time.ts';
import type { PlannedTrip, Timetable, WorkedDuty, WorkedLeg } from '../../domain/timetable.ts';
import { type Claim, type Stamp, stamped } from './claims.ts';
import type { VehiclePosition } from './feed.ts';

/** Starts the id of the duty of a car that is coupled to a block's own unit. */
const CAR = 'car:';
const CAR_NUMBER = /^\P{Cc}{1,100}$/u;

/** The units that a feed sees on a trip. */
export interface Train {
  readonly trip: PlannedTrip;
  readonly units: readonly string[];
}

/**
 * The units that a vehicle is made of. A known unit's carriages are no units, and nor are carriages that are
 * only counted 1, 2, 3. An id that the plan does not know is often that of a run, and so names none.
 */
export function unitsOf(
  { vehicle, multiCarriageDetails = [] }: VehiclePosition,
  timetable: Timetable,
): string[] {
  const known = [vehicle?.id, vehicle?.label].find((name) => name && timetable.hasUnit(name));
  if (known) return [known];
  const label = vehicle?.label ?? '';
  const carriages = multiCarriageDetails.map(({ id, label }) => id || label || '');
  const bracketed = /\[([^[\]]*)\]/.exec(label)?.[1];
  const parts = (bracketed ?? label).split(/[-+,\s]+/).filter(Boolean);
  const isCounted = carriages.every((name, index) => name === '' || name === String(index + 1));
  const isList = parts.every((part) => timetable.hasUnit(part) || (bracketed && /\d/.test(part)));
  const names = !isCounted ? carriages : isList ? parts : [];
  return [...new Set(names.filter((name) => CAR_NUMBER.test(name)))];
}

/**
 * Puts each train's units on its duty, from the trip that it is seen on. One is the duty's own unit, and each
 * other gets a duty with the same legs. A unit that is no longer seen there is taken off all of it, if `restates`
 * it, since the feed does not show how it got to its next train.
 */
export function carEvents(
  trains: readonly Train[],
  restates: (unit: string) => boolean,
  timetable: Timetable,
  stamp: Stamp,
): Event[] {
  const own = timetable.dutiesBy(stamp.source);
  const carDuties = new Map(own.filter(isCar).map((duty) => [keyOf(duty), duty]));
  const [undone, done]: Claim[][] = [[], []];
  const leads = new Map<string, string>();
  const assign = ({ duty, date }: WorkedDuty, unit: string | undefined, { departure }: WorkedLeg): Claim => {
    return {
      type: 'duty.assigned',
      by: stamp.source,
      duty,
      date,
      unit: unit ?? null,
      after: toIso(departure),
    };
  };

  for (const { duty, legs, units } of placed(trains, timetable)) {
    const [{ unit: current }] = legs;
    // A controller's choice of unit stands.
    const chosen = duty.decisions.findLast(({ type }) => type === 'duty.assigned');
    if (
      chosen &&
      chosen.by !== stamp.source &&
      chosen.start <= legs[0].departure &&
      !units.includes(current ?? '')
    )
      continue;
    const lead =
      units.find((unit) => unit === current) ?? units.find((unit) => unit === duty.planned.unit) ?? units[0];
    leads.set(keyOf(duty), lead);
    if (lead !== current) done.push(assign(duty, lead, legs[0]));
    for (const unit of units.filter((unit) => unit !== lead)) {
      const car = { duty: `${CAR}${unit}`, date: duty.date };
      const before = carDuties.get(keyOf(car))?.legs.slice(-legs.length);
      carDuties.delete(keyOf(car));
      if (before?.map(legKey).join() === legs.map(legKey).join()) continue;
      const listed = legs.map(({ trip: { trip, date }, from, to }, index) => {
        return { trip, date, from, to, travels: index === 0 || undefined };
      });
      done.push({ type: 'duty.set', ...car, unit, legs: listed });
    }
  }

  for (const { duty, date, planned } of carDuties.values()) {
    if (restates(planned.unit ?? '')) undone.push({ type: 'duty.removed', duty, date });
  }
  for (const duty of own.filter(({ decisions }) => decisions.at(-1)?.by === stamp.source)) {
    const since = duty.decisions.findLastIndex(({ by }) => by !== stamp.source) + 1;
    const start = Math.min(...duty.decisions.slice(since).map(({ start }) => start));
    const lead = leads.get(keyOf(duty));
    const stale = duty.legs.find(
      ({ unit, departure }) =>
        departure >= start && unit !== undefined && unit !== duty.planned.unit && unit !== lead,
    );
    if (stale?.unit && (lead || restates(stale.unit))) undone.push(assign(duty, duty.planned.unit, stale));
  }
  return [...undone, ...done].map((claim) => stamped(claim, stamp));
}

interface Placed {
  readonly duty: WorkedDuty;
  /** From the trip that it is seen on. */
  readonly legs: readonly WorkedLeg[];
  readonly units: readonly string[];
}

/** Where a trip has several duties, nothing says which unit works which. A unit is on one train only. */
function placed(trains: readonly Train[], timetable: Timetable): Placed[] {
  const byDuty = new Map<string, Placed>();
  const seen = new Set<string>();
  for (const { trip, units: all } of trains.toSorted((a, b) => a.trip.times[1] - b.trip.times[1])) {
    const units = all.filter((unit) => !seen.has(unit));
    for (const unit of units) seen.add(unit);
    const [duty, ...others] = timetable.dutiesOn(trip).filter((duty) => !isCar(duty));
    if (!duty || others.length > 0 || units.length === 0) continue;
    // Beside a plan that names its units, numbers that it does not know are those of their carriages.
    if (duty.planned.unit !== undefined && !units.some(timetable.hasUnit)) continue;
    const first = duty.legs.findIndex((leg) => leg.trip.trip === trip.trip && leg.trip.date === trip.date);
    if (first < 0) continue;
    const legs = duty.legs.slice(first);
    const earlier = byDuty.get(keyOf(duty));
    const coupled = earlier?.legs.length === legs.length ? earlier.units : [];
    byDuty.set(keyOf(duty), { duty, legs, units: [...coupled, ...units] });
  }
  return [...byDuty.values()];
}

const isCar = ({ duty }: WorkedDuty): boolean => duty.startsWith(CAR);
const keyOf = ({ date, duty }: Pick<WorkedDuty, 'date' | 'duty'>): string => `${date} ${duty}`;
const legKey = ({ trip, from, to }: WorkedLeg): string => `${trip.date} ${trip.trip} ${from} ${to}`;
