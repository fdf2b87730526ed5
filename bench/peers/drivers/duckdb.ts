import { mkdirSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { openDuckDb } from '../../../pipelines/archive/duckdb.ts';
import { copyRecords } from '../../../pipelines/archive/duckdb-records.ts';
import { nameOf, partitionOf } from '../../../pipelines/archive/parquet-files.ts';
import type { ArchiveRecord } from '../../../pipelines/archive/record.ts';

/** Data chunks into a table and `COPY` into a synced file, on all cores, with no lock and no look at what is there. */
export async function prepare(
  place: string,
  network: string,
  writes: readonly (readonly ArchiveRecord[])[],
): Promise<() => Promise<void>> {
  const { instance } = await openDuckDb({ megabytes: 2000, spills: false });
  const files = writes.map((write) =>
    Array.from(
      Map.groupBy(write, ({ day, kind }) => partitionOf(join(place, network), day, kind)),
      ([folder, records]) => {
        mkdirSync(folder, { recursive: true });
        const name = nameOf({ first: records[0], last: records[records.length - 1], weight: 2 ** 22 });
        return { path: join(folder, name), records };
      },
    ),
  );
  return async () => {
    for (const ofWrite of files) {
      await Promise.all(
        ofWrite.map(async ({ path, records }) => {
          using connection = await instance.connect();
          await copyRecords(connection, records, path);
          await using file = await open(path);
          await file.sync();
        }),
      );
    }
  };
}
