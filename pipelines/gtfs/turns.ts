import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { metresApart, samePlace } from './stops.ts';
import { type Call, firstCall, lastCall, type Trip } from './trips.ts';

const LONGEST_BARE_DWELL = 2 * MINUTE;
const LONGEST_DWELL = 30 * MINUTE;

/** In metres a second, along the straight line. */
const USUAL_EMPTY_SPEED = 80_000 / HOUR;
const TOP_EMPTY_SPEED = 140_000 / HOUR;

/**
 * Whether the next trip of a block is the same train going on, with a dwell and no layover. A stand of over
 * two minutes is a dwell only if the feed shows it: by one train number, or by one departure time on both trips.
 */
export function goesStraightOn(from: Trip, to: Trip): boolean {
  const [end, start] = [lastCall(from), firstCall(to)];
  const stand = start.departure - end.arrival;
  if (stand < 0 || !samePlace(end.station, start.station) || reverses(from, to)) return false;
  const oneTrain =
    end.departure === start.departure || (from.number !== undefined && from.number === to.number);
  return stand <= (oneTrain ? LONGEST_DWELL : LONGEST_BARE_DWELL);
}

/** It leaves within 45 degrees of the way that it came, which also covers an express that returns as a stopper. */
function reverses(from: Trip, to: Trip): boolean {
  const [before, here, after] = [from.calls[from.calls.length - 2], lastCall(from), to.calls[1]];
  if (before.station === after.station) return true;
  const back = metresApart(here.station, before.station);
  const on = metresApart(here.station, after.station);
  const across = metresApart(before.station, after.station);
  if (!back || !on || across === undefined) return false;
  return (back ** 2 + on ** 2 - across ** 2) / (2 * back * on) > Math.SQRT1_2;
}

/**
 * The calls of the unlisted empty run between two trips, if they need one and there is time for it. It leaves
 * at once, and hurries to keep half the gap as slack, since its real times are unknown.
 */
export function emptyRunCalls(from: Trip, to: Trip): Call[] | undefined {
  const [end, start] = [lastCall(from), firstCall(to)];
  const gap = start.departure - end.arrival;
  if (gap <= 0 || samePlace(end.station, start.station)) return undefined;
  const metres = metresApart(end.station, start.station);
  const fastest = (metres ?? 0) / Math.max(TOP_EMPTY_SPEED, speedOf(from), speedOf(to));
  if (fastest > gap) return undefined;
  const usual = metres === undefined ? gap : metres / USUAL_EMPTY_SPEED;
  const running = Math.ceil(Math.max(fastest, Math.min(usual, gap / 2)));
  const call = ({ station }: Call, sequence: number, time: Seconds): Call => {
    return { station, sequence, arrival: time, departure: time, pass: false };
  };
  return [call(end, 0, end.arrival), call(start, 1, end.arrival + running)];
}

/** A high-speed train can run empty as fast as it runs in service. */
function speedOf(trip: Trip): number {
  const [start, end] = [firstCall(trip), lastCall(trip)];
  return (metresApart(start.station, end.station) ?? 0) / Math.max(MINUTE, end.arrival - start.departure);
}
