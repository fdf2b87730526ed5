import type { Codec } from '../../grid/map.ts';
import type { Cause } from '../conflict.ts';
import type { Progress, Timing } from './types.ts';

type Sender = [source: string | undefined, id: string | undefined, cause: Cause | undefined];

/** Three numbers for each timing, led by its sender where that differs from the one before. */
type Timings = (number | Sender)[];

type Stored = [reports: Timings, actuals: Timings, updates: Progress['updates']];

/** Every sighting rewrites its trip's progress, so this is most of what the store writes. */
export const progressCodec: Codec<Progress> = {
  encode: ({ reports, actuals, updates }): Stored => [flatten(reports), flatten(actuals), updates],
  decode(stored) {
    const [reports, actuals, updates] = stored as Stored;
    return { reports: unflatten(reports), actuals: unflatten(actuals), updates };
  },
};

function flatten(timings: readonly Timing[]): Timings {
  const flat: Timings = [];
  let last: Timing | undefined;
  for (const timing of timings) {
    const { source, id, cause } = timing;
    if (source !== last?.source || id !== last?.id || cause !== last?.cause) flat.push([source, id, cause]);
    flat.push(timing.at, timing.moment, timing.delay);
    last = timing;
  }
  return flat;
}

function unflatten(flat: Timings): Timing[] {
  const timings: Timing[] = [];
  let sender: Sender = [undefined, undefined, undefined];
  for (let index = 0; index < flat.length; index += 3) {
    if (typeof flat[index] !== 'number') sender = flat[index++] as Sender;
    const [source, id, cause] = sender;
    const [at, moment, delay] = flat.slice(index, index + 3) as number[];
    timings.push({ at, id, source, cause, moment, delay });
  }
  return timings;
}
