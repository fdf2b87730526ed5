import type { Run } from '../derived/types.ts';
import { arrivalAt } from '../facts/calls.ts';
import { MINUTE, type Seconds } from '../time.ts';
import type { Present } from './move.ts';
import type { Written } from './trials.ts';

/** What a move takes from passengers and from the railway. Each is negative where it gives some back. */
export interface Figures {
  readonly cancelledKm: number;
  readonly emptyKm: number;
  /** The forecast delay of passenger trips at their ends, against their times before any retiming. */
  readonly delayMinutes: number;
  /** How much of that delay is now the plan, so that no conflict speaks of it. */
  readonly acceptedMinutes: number;
}

const NOTHING: Figures = { cancelledKm: 0, emptyKm: 0, delayMinutes: 0, acceptedMinutes: 0 };

export function sumOf(parts: readonly Figures[], sign: (index: number) => number = () => 1): Figures {
  const sum = { ...NOTHING };
  for (const [index, part] of parts.entries()) {
    for (const name of Object.keys(sum) as (keyof Figures)[]) sum[name] += sign(index) * part[name];
  }
  return sum;
}

export function figuresOf(present: Present, written: Written): Figures {
  const { runs, forecasts } = present.railway;
  const [oldRuns, oldForecasts] = [written(runs), written(forecasts)];
  const beforeAndAfter = [...oldForecasts].flatMap(([key, { before, after }]) => {
    const run = runs.get(key);
    const old = oldRuns.has(key) ? oldRuns.get(key)?.before : run;
    return [ofTrip(present, old, before?.times), ofTrip(present, run, after?.times)];
  });
  return sumOf(beforeAndAfter, (index) => (index % 2 === 0 ? -1 : 1));
}

function ofTrip({ routes }: Present, run: Run | undefined, times: readonly Seconds[] | undefined): Figures {
  if (!run || !times) return NOTHING;
  const { trip, formations, planned } = run;
  const km = (running: boolean): number =>
    formations.reduce((sum, each, hop) => sum + (!!each === running ? routes.km(run, hop, hop + 1) : 0), 0);
  if (trip.empty) return { ...NOTHING, emptyKm: km(true) };
  const end = arrivalAt(formations.findLastIndex(Boolean) + 1);
  const minutesLate = (time: Seconds): number => (end > 0 ? Math.max(0, time - trip.times[end]) / MINUTE : 0);
  return {
    cancelledKm: km(false),
    emptyKm: 0,
    delayMinutes: minutesLate(times[end]),
    acceptedMinutes: minutesLate(planned[end]),
  };
}
