import type { Archive } from './archive.ts';
import { Directory } from './cassandra-directory.ts';
import { readRecords } from './cassandra-reader.ts';
import { LARGE_COLUMNS, largeKey, RECORD_COLUMNS, rowsOf } from './cassandra-rows.ts';
import { prepareSchema } from './cassandra-schema.ts';
import { inParallel, Session } from './cassandra-session.ts';
import { readCassandraUrl } from './cassandra-url.ts';

export async function openCassandra(url: string, network: string): Promise<Archive> {
  const session = new Session(readCassandraUrl(url));
  const directory = new Directory(session, network);
  try {
    await prepareSchema(session);
  } catch (error) {
    await session.close();
    throw error;
  }
  return {
    // A row is written before what it points to, and dropped after it, so nothing is ever out of retention's reach.
    async write(records) {
      const partitions = await directory.add(records);
      const rows = records.map((record, index) => rowsOf(partitions[index], record));
      await session.insert(
        'records',
        RECORD_COLUMNS,
        rows.map(([row]) => row),
      );
      await session.insert(
        'large',
        LARGE_COLUMNS,
        rows.flatMap(([, parts]) => parts),
      );
    },
    async dropBefore(first) {
      for (const day of (await directory.days()).filter((each) => each < first)) {
        const partitions = (await Array.fromAsync(directory.spans({ day }))).flatMap(
          (span) => span.partitions,
        );
        await inParallel(partitions, (partition) => dropPartition(session, partition));
        await directory.forget(day);
      }
    },
    days: () => directory.days(),
    read: (selection) => readRecords(session, directory, selection),
    close: () => session.close(),
  };
}

async function dropPartition(session: Session, partition: string): Promise<void> {
  const from = `FROM ${session.table('records')} WHERE partition = ?`;
  const large = await session.run(
    `SELECT "batch", position ${from} AND large > 0 ALLOW FILTERING`,
    partition,
  );
  await inParallel(large, ({ batch, position }) =>
    session.run(
      `DELETE FROM ${session.table('large')} WHERE record = ?`,
      largeKey(partition, Number(batch), position),
    ),
  );
  await session.run(`DELETE ${from}`, partition);
}
