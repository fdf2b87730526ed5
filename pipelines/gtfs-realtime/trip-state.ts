import type { EventOf } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, type Seconds, toIso } from '../../domain/time.ts';
import type { TripUpdate } from './feed.ts';
import type { MatchedTrip } from './match-calls.ts';

const CANCELED = 3;
const DELETED = 7;
const SKIPPED = 1;
const NO_DATA = 2;
const MAX_DELAY = 7 * DAY;

type TripState = Pick<EventOf<'trip.updated'>, 'calls' | 'cancelled'>;

interface Moment {
  readonly time: Seconds;
  readonly happened: boolean;
}

/** By moment: arrival at call 0, departure from call 0, and so on. */
type Moments = (Moment | undefined)[];

export function isCancelled({ trip }: TripUpdate): boolean {
  const relationship: number | undefined = trip.scheduleRelationship;
  return relationship === CANCELED || relationship === DELETED;
}

/**
 * What an update says of its trip, as the fields of `trip.updated`.
 * `observedAt` is when the feed last saw the train: without it, no time counts as having happened.
 */
export function tripState(
  update: TripUpdate,
  match: MatchedTrip,
  at: Seconds,
  observedAt?: Seconds,
): TripState {
  const served = isCancelled(update) ? undefined : servedStretch(match);
  if (!served) return { cancelled: [{}] };

  const { times, stations } = match.planned;
  const moments = reportedMoments(match, observedAt);
  const end = 2 * served.last;
  // Only the arrival at the end decides the next turn, and some feeds give departures alone.
  const leaving = moments[end + 1];
  if (leaving) moments[end] ??= { ...leaving, time: leaving.time - times[end + 1] + times[end] };
  if (update.delay !== undefined) placeTripDelay(moments, times.slice(0, end + 1), update.delay, at);

  const calls: NonNullable<TripState['calls']> = [];
  for (const call of stations.keys()) {
    const [arrival, departure] = [moments[2 * call], moments[2 * call + 1]];
    if (!arrival && !departure) continue;
    const write = ({ time }: Moment): string => {
      if (Math.abs(time - times[2 * call]) <= MAX_DELAY) return toIso(time);
      throw new Refusal(`the time ${time} at ${stations[call]} is over 7 days from the plan`);
    };
    calls.push({
      call,
      ...(arrival && { [arrival.happened ? 'arrived' : 'arrival']: write(arrival) }),
      ...(departure && { [departure.happened ? 'departed' : 'departure']: write(departure) }),
    });
  }
  const cancelled = [
    { from: 0, to: served.first },
    { from: served.last, to: stations.length - 1 },
  ].filter(({ from, to }) => from < to);
  return cancelled.length > 0 ? { calls, cancelled } : { calls };
}

/** Skipped stops at either end are a short turn. One in the middle is only passed. */
function servedStretch({ updates, calls }: MatchedTrip): { first: number; last: number } | undefined {
  const served = updates.map(
    (update, call) => update?.scheduleRelationship !== SKIPPED && !calls?.[call].pass,
  );
  const [first, last] = [served.indexOf(true), served.lastIndexOf(true)];
  return first < last ? { first, last } : undefined;
}

/** SKIPPED and NO_DATA give no moment, so an earlier delay carries over them. A time outranks a delay. */
function reportedMoments({ planned, updates }: MatchedTrip, observedAt = 0): Moments {
  return planned.times.map((due, moment) => {
    const update = updates[moment >> 1];
    if (update?.scheduleRelationship === SKIPPED || update?.scheduleRelationship === NO_DATA)
      return undefined;
    const event = moment % 2 === 0 ? update?.arrival : update?.departure;
    if (event?.time) return { time: event.time, happened: event.time <= observedAt && !event.uncertainty };
    return event?.delay === undefined ? undefined : { time: due + event.delay, happened: false };
  });
}

/** The trip's own delay holds from the next moment not yet reached, up to the first prediction for a stop. */
function placeTripDelay(moments: Moments, times: readonly Seconds[], delay: Seconds, at: Seconds): void {
  const lastActual = moments.findLastIndex((moment) => moment?.happened);
  const ahead = times.findIndex((due, moment) => moment > lastActual && due + delay > at);
  const next = ahead < 0 ? times.length - 1 : ahead;
  if (next <= lastActual || moments.slice(lastActual + 1, next + 1).some(Boolean)) return;
  moments[next] = { time: times[next] + delay, happened: false };
}
