import type { Archive } from './archive.ts';
import { Directory } from './cassandra-directory.ts';
import { largeKey } from './cassandra-keys.ts';
import { readRecords } from './cassandra-reader.ts';
import { LARGE_COLUMNS, RECORD_COLUMNS, rowsOf } from './cassandra-rows.ts';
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
      const made = Array.from(await directory.add(records), ([partition, held]) => rowsOf(partition, held));
      await session.insert(
        'records',
        RECORD_COLUMNS,
        made.flatMap(([rows]) => rows),
      );
      await session.insert(
        'large',
        LARGE_COLUMNS,
        made.flatMap(([, parts]) => parts),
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
  const large = (await session.run(`SELECT "batch", large ${from}`, partition)).flatMap((row) =>
    Object.keys(row.large ?? {}).map((index) => largeKey(partition, Number(row.batch), Number(index))),
  );
  await inParallel(large, (key) =>
    session.run(`DELETE FROM ${session.table('large')} WHERE record = ?`, key),
  );
  await session.run(`DELETE ${from}`, partition);
}
