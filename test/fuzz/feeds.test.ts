import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { decodeFeed, readFeed } from '../../pipelines/gtfs-realtime/index.ts';
import { MAX_BATCH_BYTES } from '../../pipelines/kafka/codecs.ts';
import { readBatch } from '../../pipelines/kafka/record-batches.ts';
import { feedFiles, MONDAY, writeFolder, writeZip, zipOf } from '../gtfs/small-feed.ts';
import { at, encodeSnapshot } from '../gtfs/snapshots.ts';
import { mutated, runs, unlessRefused } from './mutations.ts';

const files = feedFiles(['1 block=A: A 08:00, B 08:10-08:12, C 08:27', '2 block=A: C 08:37, A 09:04']);

async function expectValidOrRefused(path) {
  const day = await unlessRefused(async () => (await openGtfs(path)).day(MONDAY));
  const { outcomes } = new Engine().apply((day?.events ?? []).map(parseEvent));
  expect(outcomes.filter(({ status }) => status !== 'applied')).toEqual([]);
}

test.each(Object.keys(files))('a damaged %s is refused, or gives events that all apply', async (name) => {
  const folder = writeFolder(files);
  await fc.assert(
    fc.asyncProperty(mutated([Buffer.from(files[name])]), async (bytes) => {
      writeFileSync(join(folder, name), bytes);
      await expectValidOrRefused(folder);
    }),
    runs(60),
  );
});

test('so does a damaged zip', async () => {
  const path = writeZip(zipOf(files));
  await fc.assert(
    fc.asyncProperty(mutated([zipOf(files)]), async (bytes) => {
      writeFileSync(path, bytes);
      await expectValidOrRefused(path);
    }),
    runs(200),
  );
});

test('a damaged real-time snapshot is refused, or gives valid events', async () => {
  const { events, keys } = await (await openGtfs(writeFolder(files))).day(MONDAY);
  const engine = new Engine();
  engine.apply(events);
  const context = {
    source: 'feed',
    timetable: engine.timetable,
    keys: new Map([[MONDAY, keys]]),
    receivedAt: at('08:05'),
  };
  const stopTimeUpdate = [
    { stopSequence: 10, departure: { time: at('08:02') } },
    { stopId: 'C', arrival: { delay: 600 } },
  ];
  const entities = [
    { tripUpdate: { trip: { tripId: '1', startDate: '20270104' }, stopTimeUpdate, delay: 60 } },
    {
      vehicle: { vehicle: { id: '9547' }, position: { latitude: 52, longitude: 5 }, timestamp: at('08:04') },
    },
  ];
  let read = 0;

  await fc.assert(
    fc.asyncProperty(mutated([encodeSnapshot(entities, { timestamp: at('08:05') })]), async (bytes) => {
      const reading = await unlessRefused(() => readFeed(decodeFeed(bytes), context));
      read += reading?.events.map(parseEvent).length ?? 0;
    }),
    runs(2000),
  );

  expect(read).toBeGreaterThan(20);
});

const from = { topic: 'trains', partition: 0, next: 0 };
const batchOf = (codec, body) => ({ baseOffset: 5, next: 6, codec, baseTimestamp: 0, count: 1, body });

test('a compressed Kafka batch that is damaged or too large is one faulty record', async () => {
  const tooLarge = gzipSync(Buffer.alloc(MAX_BATCH_BYTES + 1), { level: 1 });
  const batches = [
    batchOf(1, tooLarge),
    ...[1, 2, 3, 4].map((codec) => batchOf(codec, Buffer.from('not packed at all'))),
  ];

  for (const batch of batches) {
    const records = [];
    await readBatch(batch, from, records);
    expect(records.map(({ offset, fault }) => [offset, fault])).toEqual([
      [5, expect.stringContaining('128 MiB')],
    ]);
  }
});
