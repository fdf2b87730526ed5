import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecords, recordBatches } from '../../pipelines/kafka/record-batches.ts';
import { encodeRecords } from '../../pipelines/kafka/record-encoder.ts';

const require = createRequire(import.meta.url);
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const encodeRecord = require('kafkajs/src/protocol/recordBatch/record/v0');

/** A batch as kafkajs's encoder writes it. */
async function encode(firstOffset, records, { attributes = 0, ...header }: Record<string, number> = {}) {
  const { buffer } = await RecordBatch({
    firstOffset,
    lastOffsetDelta: records.length - 1,
    records: records.map((record, offsetDelta) => encodeRecord({ offsetDelta, ...record })),
    ...header,
  });
  buffer.writeInt16BE(attributes, 21);
  return buffer;
}

function decode(bytes, aborted = []) {
  const records = [];
  let next: number | undefined;
  for (const batch of recordBatches(bytes, aborted)) {
    if (batch.visible) readRecords(batch, batch.body, { topic: 't', partition: 0, next: 0 }, records);
    next = batch.next;
  }
  return { records, next, values: records.map(({ value }) => String(value)) };
}

test('what kafkajs encodes is decoded, at offsets and times beyond 32 bits', async () => {
  const bytes = fc.option(fc.uint8Array({ maxLength: 300, size: 'max' }).map((it) => Buffer.from(it)));
  const record = fc.record({
    key: bytes,
    value: bytes,
    timestampDelta: fc.integer({ min: 0, max: 2 ** 40 }),
  });
  const base = fc.integer({ min: 0, max: 2 ** 50 });
  const roundTrip = fc.asyncProperty(
    base,
    base,
    fc.array(record),
    async (offset, firstTimestamp, written) => {
      const { records } = decode(await encode(offset, written, { firstTimestamp }));
      expect(records).toMatchObject(
        written.map(({ key, value, timestampDelta }, index) => ({
          key,
          keyText: key === null ? null : key.toString(),
          value,
          offset: offset + index,
          timestamp: firstTimestamp + timestampDelta,
        })),
      );
    },
  );
  await fc.assert(roundTrip, { seed: 1 });
});

test('a key is read as text, whatever its length and letters', async () => {
  const keys = ['', 'ASD/UT', 'Liège', 'x'.repeat(24), 'x'.repeat(25), null];

  const { records } = decode(
    await encode(
      0,
      keys.map((key) => ({ key, value: 'a' })),
    ),
  );

  expect(records.map(({ keyText }) => keyText)).toEqual(keys);
});

test('a batch that the size limit cut short, at any byte, waits for the next fetch', async () => {
  const [first, second] = [await encode(0, [{ value: 'a' }]), await encode(1, [{ value: 'b' }])];
  for (let length = 0; length < second.length; length++) {
    expect(decode(Buffer.concat([first, second.subarray(0, length)]))).toMatchObject({
      values: ['a'],
      next: 1,
    });
  }
});

test('batches that compaction has thinned or emptied are passed in full', async () => {
  expect(decode(await encode(10, [{ value: 'a' }], { lastOffsetDelta: 4 })).next).toBe(15);
  expect(decode(await encode(10, [], { lastOffsetDelta: 4 }))).toMatchObject({ values: [], next: 15 });
});

test('a transaction that began before the fetch is hidden up to its marker', async () => {
  const batches = [
    await encode(5, [{ value: 'aborted' }], { attributes: 0x10, producerId: 7 }),
    await encode(6, [{ value: 'plain' }]),
    await encode(7, [{ key: Buffer.alloc(4), value: '' }], { attributes: 0x30, producerId: 7 }),
    await encode(8, [{ value: 'committed' }], { attributes: 0x10, producerId: 7 }),
  ];

  const { values } = decode(Buffer.concat(batches), [{ producerId: 7, firstOffset: 2 }]);

  expect(values).toEqual(['plain', 'committed']);
});

test("the broker's time replaces the producer's on a topic that stamps its records", async () => {
  const batch = await encode(0, [{ value: 'a' }], { attributes: 0x08, firstTimestamp: 1, maxTimestamp: 99 });

  expect(decode(batch).records[0].timestamp).toBe(99);
});

test('each record of a batch has its own content type', async () => {
  const types = ['a/json', 'a/json', 'a/pack', undefined, 'a/pack'];
  const written = types.map((type) => ({ value: '', headers: type ? { 'CONTENT-TYPE': type } : {} }));

  const { records } = decode(await encode(0, written));

  expect(records.map(({ contentType }) => contentType)).toEqual(types);
});

test('our encoder writes the same bytes as that of kafkajs', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 60, size: 'max' });
  const long = fc.integer({ min: 8100, max: 8200 }).map((length) => Buffer.alloc(length, 1));
  const message = fc.record({
    key: fc.option(text),
    value: fc.oneof(text, long),
    contentType: fc.constant('a/b'),
  });
  const same = fc.property(fc.array(message, { maxLength: 80, size: 'max' }), (messages) => {
    const expected = messages.map(
      ({ key, value }, offsetDelta) =>
        encodeRecord({ key, value, offsetDelta, headers: { 'content-type': 'a/b' } }).buffer,
    );
    return Buffer.concat(encodeRecords(messages)).equals(Buffer.concat(expected));
  });
  expect(() => fc.assert(same, { seed: 1 })).not.toThrow();
});
