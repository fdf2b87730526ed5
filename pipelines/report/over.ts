// A stamp with a mistyped year can set an event clock far ahead for a while, so a later day in the archive ends no day.

import { addDays, DAY, toIso } from '../../domain/time.ts';
import type { Archive } from '../archive/archive.ts';
import type { Term } from '../archive/terms.ts';

/** A clock that leaps further than this is not believed until the calendar agrees. */
const LONGEST_LEAP_DAYS = 31;

/** The archive's days that the service's clock has left behind, in order. `terms` are the archive's. */
export async function daysOver(archive: Archive, terms: readonly Term[]): Promise<string[]> {
  const days = await archive.days();
  const current = (await lastDayOf(archive, days, terms.at(-1)?.stream)) ?? days[days.length - 1];
  const yesterday = toIso(Date.now() / 1000 - DAY).slice(0, 10);
  return days.filter(
    (day, index) => day < current && (day < yesterday || days[index + 1] <= addDays(day, LONGEST_LEAP_DAYS)),
  );
}

/** The day on which a stream's last commit ended. Nearly always, each day but the latest gives an empty answer. */
async function lastDayOf(
  archive: Archive,
  days: readonly string[],
  stream: string | undefined,
): Promise<string | undefined> {
  let last: { batch: number; day?: string } = { batch: 0 };
  for (const day of days.toReversed()) {
    try {
      for await (const page of archive.read({
        day,
        kind: 'commit',
        stream,
        fromBatch: last.batch + 1,
        brief: true,
      }))
        for (const { batch, status } of page) if (batch > last.batch) last = { batch, day: status ?? day };
    } catch (error) {
      // A damaged earlier day fails its own report, and no other.
      if (!last.day) throw error;
    }
  }
  return last.day;
}
