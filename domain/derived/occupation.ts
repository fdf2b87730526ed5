import { platformChange } from '../facts/alterations.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import { keyMaker } from '../facts/keys.ts';
import type { Railway } from '../railway.ts';
import { isOn } from '../settings.ts';
import type { Seconds } from '../time.ts';
import type { Link, Run, Use } from './types.ts';

const platformKey = keyMaker('\n\n', { firsts: 20_000, seconds: 100 });

export interface Interval {
  readonly start: Seconds;
  readonly end: Seconds;
}

export function platformOf(
  { facts }: Railway,
  { key, trip }: Pick<Run, 'key' | 'trip'>,
  call: number,
): string | undefined {
  return platformChange(facts, key, call)?.platform ?? trip.platforms?.[call];
}

/** Whether a train that runs comes to a call, or leaves it. */
export function reaches({ formations }: Run, call: number): boolean {
  return formations[call] !== undefined || (call > 0 && formations[call - 1] !== undefined);
}

/** The platforms and the single-track sections that a run takes. */
export function usesOf(railway: Railway, run: Run): Use[] {
  const { key: tripKey, trip, formations, paths } = run;
  const uses: Use[] = [];
  const takesPlatforms = isOn(railway.settings, 'platform-clash');
  const takesSections = isOn(railway.settings, 'single-track-clash');
  for (let call = 0; call < trip.stations.length; call++) {
    const platform = takesPlatforms && reaches(run, call) && platformOf(railway, run, call);
    if (platform)
      uses.push({ tripKey, place: platformKey(trip.stations[call], platform), call, stretch: undefined });
    if (!formations[call] || !takesSections) continue;
    for (const stretch of paths[call].stretches)
      if (stretch.singleTrack) uses.push({ tripKey, place: stretch.section, call, stretch });
  }
  return uses;
}

/** When a use takes its place: by the forecast, or by other times of its trip. */
export function occupation(
  railway: Railway,
  run: Run,
  use: Use,
  times = timesOf(railway, run.key, false),
): Interval {
  return occupationBy(railway, run, use, times, false);
}

/** The same by the plan, before any decision. */
export function plannedOccupation(railway: Railway, run: Run, use: Use): Interval {
  return occupationBy(railway, run, use, run.trip.times, true);
}

function occupationBy(
  railway: Railway,
  run: Run,
  { call, stretch }: Use,
  times: readonly Seconds[],
  asPlanned: boolean,
): Interval {
  if (stretch) {
    const departure = times[departureFrom(call)];
    const running = times[arrivalAt(call + 1)] - departure;
    return {
      start: Math.round(departure + stretch.enters * running),
      end: Math.round(departure + stretch.leaves * running),
    };
  }
  const arrival = times[arrivalAt(call)];
  const departure = times[departureFrom(call)];
  const dwell = run.trip.times[departureFrom(call)] - run.trip.times[arrivalAt(call)];
  let first = Infinity;
  for (const link of run.links) {
    if (link.b.from !== call || (asPlanned && link.cause.kind !== 'plan') || !keepsPlatform(railway, link))
      continue;
    first = Math.min(first, timesOf(railway, link.a.tripKey, asPlanned)[arrivalAt(link.a.to)]);
  }
  const own = call > 0 && run.formations[call - 1] ? arrival : departure - (first < Infinity ? 0 : dwell);
  const start = Math.min(own, first);
  const end = run.formations[call] ? departure : arrival + dwell;
  return { start, end: Math.max(end, start + railway.settings.clashSeconds) };
}

function timesOf({ facts, forecasts }: Railway, key: string, asPlanned: boolean): readonly Seconds[] {
  return (asPlanned ? facts.trips : forecasts).get(key)?.times ?? [];
}

/** Whether a unit waits for its next trip at the platform at which it came in. */
function keepsPlatform(railway: Railway, { a, b, sound }: Link): boolean {
  if (!sound || b.departure - a.arrival >= railway.settings.stablingSeconds) return false;
  const platform = ({ tripKey: key, trip }: Link['a'], call: number) =>
    platformOf(railway, { key, trip }, call);
  return a.trip.stations[a.to] === b.trip.stations[b.from] && platform(a, a.to) === platform(b, b.from);
}

/** The time for which two uses of one place overlap; not above 0 if they do not. */
export function overlapOf(a: Interval, b: Interval): Seconds {
  return Math.min(a.end, b.end) - Math.max(a.start, b.start);
}

/** Whether two uses of one place can be at the same time: trains that follow each other, or are one train. */
export function canShare(runA: Run, a: Use, runB: Run, b: Use): boolean {
  if (runA === runB) return true;
  if (a.stretch) return a.stretch.from === b.stretch?.from;
  return (
    becomes(runA, a.call, runB, b.call) ||
    becomes(runB, b.call, runA, a.call) ||
    joins(runA, a.call, runB, b.call) ||
    isListedTwice(runA, a.call, runB, b.call)
  );
}

/** A timetable may list each portion of one train as a whole trip, under the same number and times. */
function isListedTwice({ trip: first }: Run, at: number, { trip: second }: Run, other: number): boolean {
  return (
    first.number !== undefined &&
    first.number === second.number &&
    [arrivalAt, departureFrom].some((moment) => first.times[moment(at)] === second.times[moment(other)])
  );
}

/** Without a circulation, any train that ends at a platform may be the one that starts there. */
function becomes(first: Run, at: number, second: Run, from: number): boolean {
  if (second.trip.continues === first.trip.trip && second.trip.date === first.trip.date) return true;
  if (first.onward.some(({ a, b }) => a.to === at && b.tripKey === second.key && b.from === from))
    return true;
  const [ends, starts] = [!first.formations[at], from === 0 || !second.formations[from - 1]];
  return (
    (ends && isUnknown(first) && (starts || isUnknown(second))) ||
    (starts && isUnknown(second) && isUnknown(first))
  );
}

function isUnknown({ pieces }: Run): boolean {
  return pieces.every(({ standIn }) => standIn);
}

/** Both go on in one trip, or both came in on one. */
function joins(first: Run, at: number, second: Run, other: number): boolean {
  const next = (run: Run, call: number): string[] =>
    run.onward.flatMap(({ a, b }) => (a.to === call ? b.tripKey : []));
  const last = (run: Run, call: number): string[] =>
    run.links.flatMap(({ a, b }) => (b.from === call ? a.tripKey : []));
  return [next, last].some((trips) => trips(first, at).some((key) => trips(second, other).includes(key)));
}
