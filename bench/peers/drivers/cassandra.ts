import { Directory } from '../../../pipelines/archive/cassandra-directory.ts';
import { LARGE_COLUMNS, RECORD_COLUMNS, rowsOf } from '../../../pipelines/archive/cassandra-rows.ts';
import { Session } from '../../../pipelines/archive/cassandra-session.ts';
import { readCassandraUrl } from '../../../pipelines/archive/cassandra-url.ts';
import type { ArchiveRecord } from '../../../pipelines/archive/record.ts';

/** Rows that are ready-made, as prepared statements in unlogged batches to one partition each, with no pause. */
export async function prepare(
  url: string,
  network: string,
  writes: readonly (readonly ArchiveRecord[])[],
): Promise<() => Promise<void>> {
  const session = new Session(readCassandraUrl(url));
  const partitions = await new Directory(session, network).add(writes.flat());
  const made = Array.from(partitions, ([partition, records]) => rowsOf(partition, records));
  const [rows, large] = [made.flatMap(([rows]) => rows), made.flatMap(([, parts]) => parts)];
  return async () => {
    await session.insert('records', RECORD_COLUMNS, rows);
    await session.insert('large', LARGE_COLUMNS, large);
  };
}
