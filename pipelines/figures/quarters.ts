import { MINUTE, type Seconds } from '../../domain/time.ts';
import type { ArchiveRecord } from '../archive/record.ts';
import { callback, from, type Pipeline, type Source, tumbling } from '../stages/index.ts';
import { addRecord, addTally, emptyTally, isCounted, type Tally } from './tally.ts';

export const QUARTER = 15 * MINUTE;

/** The tally of each window, by its start. */
export type Quarters = Map<Seconds, Tally>;

/** The start of the earliest window that lies wholly within a period that ends now. */
export function firstQuarter(now: Seconds, period: Seconds): Seconds {
  return (Math.floor((now - period) / QUARTER) + 1) * QUARTER;
}

/**
 * Adds a finite source's records to their windows. None of them is late, and the running window comes out with the
 * rest, for the next run to add to. A run that fails or is stopped adds nothing.
 */
export function tallying(source: Source<ArchiveRecord>, quarters: Quarters): Pipeline {
  return from(source)
    .filter(isCounted)
    .groupBy(() => 'network')
    .window(tumbling(QUARTER, { time: ({ time }) => time }))
    .aggregate({ create: emptyTally, add: addRecord, finish: (tally) => tally }, 'tally')
    .to(
      callback((windows) => {
        for (const { start, value } of windows) {
          const known = quarters.get(start);
          quarters.set(start, known ? addTally(known, value) : value);
        }
      }, 'quarters'),
    );
}
