import type { StatedUnit } from '../../events/statements.ts';
import type { Seconds } from '../../time.ts';
import { sameData } from '../subjects.ts';
import type { Moment } from './moments.ts';

/** A call, with the moments that are in force there. */
export interface Stop {
  readonly station: string;
  planned: { arrival?: Seconds; departure?: Seconds };
  arrival?: Moment;
  departure?: Moment;
  /** The units that leave, where anything is said of them that the stop before does not tell. */
  units?: readonly StatedUnit[];
  /** The train runs by, before and after it. */
  skipped?: boolean;
}

/** The stops of the whole journey or else of the single moments, each with the newest word on it. */
export function stopsOf(journey: readonly Moment[], singles: readonly Moment[]): Stop[] {
  const stops = journey.length > 0 ? inSequence(journey) : byStation(singles);
  for (const moment of singles) {
    const { side } = moment;
    const distance = ({ planned }: Stop): Seconds => Math.abs((planned[side] ?? Infinity) - moment.planned);
    const [stop] = stops
      .filter(({ station, planned }) => station === moment.station && planned[side] !== undefined)
      .sort((a, b) => distance(a) - distance(b));
    if (!stop) continue;
    const isNewer = moment.at >= (stop[side]?.at ?? -Infinity);
    if (isNewer || moment.state === 'happened') stop[side] = moment;
    if (isNewer && moment.units.length > 0) stop.units = moment.units;
  }
  markSkipped(stops);
  return stops;
}

function inSequence(journey: readonly Moment[]): Stop[] {
  const stops: Stop[] = [];
  let units: Moment['units'] = [];
  for (const moment of journey) {
    const { station, side } = moment;
    const last = stops.at(-1);
    if (side === 'arrival' || last?.station !== station || last.departure)
      stops.push({ station, planned: {} });
    const stop = stops[stops.length - 1];
    stop[side] = moment;
    stop.planned[side] = moment.planned;
    if (moment.units.length > 0 && !sameData(units, moment.units)) stop.units = units = moment.units;
  }
  return stops;
}

/** The last departure leads to a stop of which no time is known, but that it cannot be earlier. */
function byStation(singles: readonly Moment[]): Stop[] {
  const found = new Map<string, Stop>();
  for (const { station, side, planned } of singles)
    found.set(station, { station, planned: { ...found.get(station)?.planned, [side]: planned } });
  const first = ({ planned }: Stop): Seconds => planned.arrival ?? (planned.departure as Seconds);
  const stops = [...found.values()].sort(
    (a, b) => first(a) - first(b) || (a.planned.departure ?? 9e15) - (b.planned.departure ?? 9e15),
  );
  const last = singles.find(({ station, side }) => station === stops.at(-1)?.station && side === 'departure');
  if (last?.towards && !found.has(last.towards))
    stops.push({ station: last.towards, planned: { arrival: last.planned } });
  return stops;
}

const isCancelled = (moment: Moment | undefined): boolean => moment?.state === 'cancelled';

function markSkipped(stops: readonly Stop[]): void {
  let served: number | undefined;
  for (const [call, { arrival, departure }] of stops.entries()) {
    const [comes, leaves] = [!isCancelled(arrival ?? departure), !isCancelled(departure ?? arrival)];
    const known = arrival ?? departure;
    if (!known || (!comes && !leaves)) continue;
    if (comes && served !== undefined) for (const stop of stops.slice(served + 1, call)) stop.skipped = true;
    served = leaves ? call : undefined;
  }
}

/** The moment that cancels the hop from a call, if any. */
export function cancellerOf(stops: readonly Stop[], hop: number): Moment | undefined {
  const [from, to] = [stops[hop], stops[hop + 1]];
  return [from.skipped ? undefined : from.departure, to.skipped ? undefined : to.arrival].find(isCancelled);
}
