import type { Database } from './database.ts';
import type { Head } from './store.ts';
import { HEAD } from './tables.ts';

/** The head's row, which is also the lease. */
export interface HeadRow {
  readonly head: Head;
  /** The member that took this epoch, until it resigns. It leads only while it is on the roll. */
  readonly holder: string | null;
  /** The site whose members may lead. The first leader sets it, and a promotion changes it. */
  readonly site: string | null;
}

type Columns = [string, number, number, number, number, number, number, string | null, string | null];

export async function readHead(database: Database): Promise<HeadRow> {
  const [row] = await database.read<Columns>(`SELECT ${HEAD.columns} FROM omloop_head`);
  const [stream, epoch, batch] = row;
  const written = { conflicts: row[3], 'dead-letters': row[4] };
  const published = { conflicts: row[5], 'dead-letters': row[6] };
  return { head: { stream, epoch, batch, written, published }, holder: row[7], site: row[8] };
}
