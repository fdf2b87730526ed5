import { HOUR } from '../../domain/time.ts';
import type { Archive } from '../archive/archive.ts';
import { openDuckDb } from '../archive/duckdb.ts';
import { termsIn } from '../archive/terms.ts';
import { Counter } from './counter.ts';
import { daysOver } from './over.ts';
import type { Coverage, DayReport } from './report.ts';
import { copyingSource, filesSource } from './source.ts';
import { cutsAmong, standsSql } from './undone.ts';

/** The report on each of some days, which come in order. `folder` is where the archive's files are, if it has files. */
export async function* aggregate(
  archive: Archive,
  folder: string | undefined,
  days: readonly string[],
): AsyncIterable<DayReport> {
  await using duckDb = await openDuckDb();
  const terms = await termsIn(archive);
  const source = folder ? filesSource(folder) : copyingSource(archive);
  const counter = new Counter(duckDb.instance, source, standsSql(cutsAmong(terms)));
  const hasLater = (await archive.days()).some((day) => day > days[0]);
  const over = new Set(hasLater ? await daysOver(archive, terms) : []);
  for (const day of days) {
    const { coverage, undone } = await commitsOf(counter, day);
    const rows = await counter.sections(day);
    const isEmpty = !coverage && undone === 0 && Object.values(rows).flat().length === 0;
    yield { day, state: isEmpty ? 'empty' : over.has(day) ? 'over' : 'running', coverage, undone, rows };
  }
}

async function commitsOf(counter: Counter, day: string): Promise<{ coverage?: Coverage; undone: number }> {
  const minutes = await counter.commitsByMinute(day);
  const undone = minutes.reduce((sum, [, , count]) => sum + count, 0);
  const times = minutes.flatMap(([time, standing]) => (standing > 0 ? time : [])).sort((a, b) => a - b);
  if (times.length === 0) return { undone };
  const hours = new Set(times.map((time) => Math.floor(time / HOUR))).size;
  return { coverage: { first: times[0], last: times[times.length - 1], hours }, undone };
}
