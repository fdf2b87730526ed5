import { Directory } from '../../../pipelines/archive/cassandra-directory.ts';
import { LARGE_COLUMNS, RECORD_COLUMNS, rowsOf } from '../../../pipelines/archive/cassandra-rows.ts';
import { inParallel, Session } from '../../../pipelines/archive/cassandra-session.ts';
import { readCassandraUrl } from '../../../pipelines/archive/cassandra-url.ts';
import type { ArchiveRecord } from '../../../pipelines/archive/record.ts';

/** Records that are ready by partition, packed as Omloop packs them, in unlogged batches with no pause. */
export async function prepare(
  url: string,
  network: string,
  writes: readonly (readonly ArchiveRecord[])[],
): Promise<() => Promise<unknown>> {
  const session = new Session(readCassandraUrl(url));
  const partitions = await new Directory(session, network).add(writes.flat());
  return () =>
    inParallel([...partitions], async ([partition, records]) => {
      const [rows, large] = rowsOf(partition, records);
      await session.insert('records', RECORD_COLUMNS, rows);
      await session.insert('large', LARGE_COLUMNS, large);
    });
}
