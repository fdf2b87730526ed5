import { addDays, type Seconds } from '../../domain/time.ts';
import type { History } from '../../mapstore/history.ts';
import type { Fork } from '../../mapstore/terms.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { dayOf } from '../../pipelines/archive/records.ts';
import type { Config } from '../config.ts';
import { catchUp } from './catch-up.ts';
import { claim } from './claim.ts';
import { type Leader, snapshotIfDue } from './snapshots.ts';
import { refuseSplit } from './split.ts';

/** What a leader tells the process of a round. */
export interface Round {
  readonly config: Config;
  readonly leader: Leader;
  /** The last commit, and its time. That is 0 while an event clock is not set. */
  readonly batch: number;
  readonly now: Seconds;
}

/** And what it hears back. After a `chore` has failed, the archive still has all commits. After a `fork` it has none. */
export type Notice =
  { readonly reached: number } | { readonly fork: Fork } | { readonly error: string; readonly chore?: true };

/** Archives the commits, and then does each chore whether or not the others fail. */
export async function* doRound(
  { config, leader, batch, now }: Round,
  history: History,
  archive: Archive,
): AsyncIterable<Notice> {
  const today = dayOf(now, leader.offset);
  const daily = config.reports === undefined ? undefined : await import('../report/daily.ts');
  const reopened: string[] = [];
  async function write(records: readonly ArchiveRecord[]): Promise<void> {
    await archive.write(records);
    if (daily) reopened.push(...(await daily.reopenDays(config, records)));
  }
  const chores = {
    'take a snapshot': () => snapshotIfDue(history, archive, leader, today, now),
    'make the daily report': () => daily?.reportDaily(config, archive, today, reopened),
    // An event with a mistyped year can set an event clock far ahead, and that must not empty the archive.
    'drop old days': () =>
      config.archiveDays !== undefined &&
      archive.dropBefore(
        addDays(dayOf(Math.min(now, Date.now() / 1000), leader.offset), -config.archiveDays),
      ),
    'merge files': () => archive.mergeBefore?.(today),
  };
  let due = Object.keys(chores) as (keyof typeof chores)[];
  try {
    await refuseSplit(config, history, archive, leader.stream);
    const fork = await claim(history, archive, 'leader');
    if (fork) return yield { fork };
    for await (const reached of catchUp(history, { write }, batch)) yield { reached };
  } catch (error) {
    yield { error: (error as Error).message };
    // It may be the disk that is full.
    due = ['drop old days'];
  }
  for (const chore of now > 0 ? due : []) {
    try {
      await chores[chore]();
    } catch (error) {
      yield { error: `cannot ${chore}: ${(error as Error).message}`, chore: true };
    }
  }
}
