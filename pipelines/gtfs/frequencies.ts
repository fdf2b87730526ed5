import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { writeClock } from './row.ts';
import { MAX_ROWS, type Tables } from './tables.ts';
import { firstCall, type Trip } from './trips.ts';

interface Period {
  readonly start: Seconds;
  readonly headway: Seconds;
  readonly runs: number;
}

/** Replaces each trip that frequencies.txt names with its runs, whose ids are like `T1@08:10:00`. */
export async function expandFrequencies(tables: Tables, trips: readonly Trip[]): Promise<Trip[]> {
  const byId = new Map(trips.map((trip) => [trip.id, trip]));
  const periods = new Map<string, Period[]>();
  let calls = 0;
  const columns = ['trip_id', 'start_time', 'end_time', 'headway_secs'];
  await tables.read('frequencies.txt', { columns, optional: true }, (row) => {
    const trip = byId.get(row.text('trip_id'));
    if (!trip) return;
    // Its own times are only a pattern, so it must not run by them even if this row is bad.
    const own = periods.getOrInsert(trip.id, []);
    const [start, end] = [row.clock('start_time'), row.clock('end_time')];
    const headway = row.count('headway_secs') || row.refuse('headway_secs', 'more than 0');
    if (end < start) row.refuse('end_time', 'after start_time');
    const runs = Math.max(1, Math.ceil((end - start) / headway));
    own.push({ start, headway, runs });
    calls += runs * trip.calls.length;
  });
  if (calls > MAX_ROWS) throw new Refusal(`frequencies.txt makes over ${MAX_ROWS} calls in one day`);

  return trips.flatMap((trip) => {
    const starts = periods
      .get(trip.id)
      ?.flatMap(({ start, headway, runs }) =>
        Array.from({ length: runs }, (_, run) => start + run * headway),
      );
    return starts ? [...new Set(starts)].map((start) => runOf(trip, start)) : trip;
  });
}

/** A run has no block: the runs of one pattern overlap, so no one vehicle can work them. */
function runOf(pattern: Trip, start: Seconds): Trip {
  const shift = start - firstCall(pattern).departure;
  return {
    ...pattern,
    id: `${pattern.id}@${writeClock(start)}`,
    pattern: pattern.id,
    block: undefined,
    calls: pattern.calls.map(({ stop, station, platform, sequence, pass, arrival, departure }) => ({
      stop,
      station,
      platform,
      sequence,
      pass,
      arrival: arrival + shift,
      departure: departure + shift,
    })),
  };
}
