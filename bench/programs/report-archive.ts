// Archives a simulated day, and multiplies its records into one very large day.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Engine } from '../../domain/engine.ts';
import { openStore } from '../../mapstore/open.ts';
import { openDuckDb } from '../../pipelines/archive/duckdb.ts';
import { withFacets } from '../../pipelines/archive/duckdb-facets.ts';
import { copyOf } from '../../pipelines/archive/duckdb-records.ts';
import { openArchive } from '../../pipelines/archive/open.ts';
import { currentFiles, nameOf, partitionOf, scanOf } from '../../pipelines/archive/parquet-files.ts';
import type { RecordKind } from '../../pipelines/archive/record.ts';
import { decodeEvents } from '../../pipelines/decode.ts';
import { catchUp } from '../../src/archive/catch-up.ts';
import { Loop } from '../../src/loop/loop.ts';
import type { Day } from '../day.ts';

const input: { day: Day; date: string; events: number; folder: string; place: string } = JSON.parse(
  process.argv[2],
);
const [sample, large] = [join(input.folder, 'sample', 'default'), join(input.place, 'default')];

/** The copies have the lines and stations of this many networks between them. */
const NETWORKS = 10;

/** What the archive puts in one file. */
const FILE_WEIGHT = 48 * 2 ** 20;

async function archiveSample(): Promise<void> {
  const store = await openStore(`sqlite:${join(input.folder, 'sample.db')}`);
  const engine = new Engine({ timeZone: 'Europe/Amsterdam', clock: 'events' });
  const clock = { wall: () => Date.now() / 1000, lagging: () => false };
  const loop = new Loop(engine, store, await store.takeOver(), clock, { site: 'main', archives: true });
  await loop.lead(loop.head);
  const [plan, live] = [input.day.plan, input.day.live].map((path) =>
    decodeEvents(readFileSync(path), 'ndjson'),
  );
  await loop.feed(
    [plan, ...live.map((event) => [event])].map((events, offset) => ({
      origin: { topic: 'omloop.train-events', partition: 0, offset },
      events,
      receivedMilliseconds: 0,
    })),
  );
  while (loop.queue.length > 0) await once(loop, 'commit');
  await loop.stop();
  const archive = await openArchive(join(sample, '..'), 'default');
  await Array.fromAsync(catchUp(store.history, archive, loop.head.batch));
  await Promise.all([archive.close(), store.close()]);
}

/** Each file has a stretch of the day, once for each copy. It gives the number of copies. */
async function multiply(kind: RecordKind, given?: number): Promise<number> {
  await using duckDb = await openDuckDb({ megabytes: 4000 });
  const files = currentFiles(sample, input.date, kind);
  const { rowsChanged: rows } = await duckDb.connection.run(
    `CREATE TABLE sample (n) AS SELECT row_number() OVER () - 1, * EXCLUDE (facets) FROM ${scanOf(files)}`,
  );
  const copies = given ?? Math.ceil(input.events / rows);
  const weight = copies * files.reduce((sum, file) => sum + file.weight, 0);
  const stretch = Math.ceil((rows * FILE_WEIGHT) / weight);
  const partition = partitionOf(large, input.date, kind);
  await mkdir(partition, { recursive: true });
  const batches = Array.from({ length: Math.ceil(rows / stretch) }, (_, index) => index + 1).values();

  async function write(): Promise<void> {
    using connection = await duckDb.instance.connect();
    for (const batch of batches) {
      const key = { stream: files[0].first.stream, batch };
      const span = {
        first: { ...key, index: 0 },
        last: { ...key, index: copies * stretch },
        weight: FILE_WEIGHT,
      };
      const records = `SELECT sample.* EXCLUDE (n) REPLACE (
          ${batch}::BIGINT AS batch, (copy * ${stretch} + n % ${stretch})::INTEGER AS index,
          line || '-' || copy % ${NETWORKS} AS line, station || '-' || copy % ${NETWORKS} AS station,
          seconds + hash(n, copy) % 90 AS seconds,
          if(status = 'applied' AND hash(copy, n) % 100 = 0, 'superseded', status) AS status)
        FROM range(${copies}) copies (copy) CROSS JOIN (FROM sample WHERE n >= ${(batch - 1) * stretch} AND n < ${batch * stretch}) sample`;
      await connection.run(copyOf(withFacets(records), join(partition, nameOf(span))));
    }
  }

  await Promise.all([write(), write()]);
  return copies;
}

await archiveSample();
const copies = await multiply('event');
for (const kind of ['decision', 'change', 'arrival'] as const) await multiply(kind, copies);
await cp(partitionOf(sample, input.date, 'commit'), partitionOf(large, input.date, 'commit'), {
  recursive: true,
});
