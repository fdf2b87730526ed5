import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { pack } from 'msgpackr';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { Grid, numberField, parseWhere, QueryError, textField } from '../../grid/index.ts';
import { decodeEvents } from '../../pipelines/decode.ts';
import { MAX_CONTAINERS, MAX_DEPTH, measureJson, measureMessagePack } from '../../pipelines/outline.ts';
import { mutated, runs, unlessRefused } from './mutations.ts';

const day = readFileSync(new URL('../cases/generated-2.jsonl', import.meta.url));
const events = decodeEvents(day, 'ndjson');
const samples = [...new Map(events.map((event) => [event.type, event])).values()];

test.each([
  ['json', (event) => Buffer.from(JSON.stringify(event))],
  ['msgpack', (event) => Buffer.from(pack(event))],
])('damaged %s is refused, or is an event that no rule fails on', async (encoding, encode) => {
  const engine = new Engine();
  engine.apply(events);
  let accepted = 0;

  await fc.assert(
    fc.asyncProperty(mutated(samples.map(encode)), async (bytes) => {
      const read = (await unlessRefused(() => decodeEvents(bytes, encoding))) ?? [];
      accepted += read.length;
      const { outcomes } = engine.grid.propose(() => engine.apply(read)).result;
      // A refusal starts with the event's type. An error that was caught does not.
      for (const { status, reason, arrival } of outcomes) {
        if (status === 'rejected') expect(reason).toContain(`${arrival.event.type}: `);
      }
    }),
    runs(3000),
  );

  expect(accepted).toBeGreaterThan(20);
});

const depthOf = (value) =>
  typeof value === 'object' && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
const nested = (value, levels) => (levels > 0 ? nested([value], levels - 1) : value);

test('the outline of any value is measured exactly, in both encodings', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary', size: 'medium' }), (value) => {
      const deepest = nested(value, MAX_DEPTH - depthOf(value));
      measureJson(JSON.stringify(deepest));
      measureMessagePack(pack(deepest));
      expect(() => measureJson(JSON.stringify([deepest]))).toThrow('nested over 64 deep');
      expect(() => measureMessagePack(pack([deepest]))).toThrow('nested over 64 deep');
      expect(() => measureMessagePack(pack(deepest).subarray(0, -1))).toThrow('ends too soon');
    }),
    runs(300),
  );
});

test('a body of a million empty objects is refused before it is built', () => {
  const many = Array(MAX_CONTAINERS).fill({});

  expect(() => decodeEvents(Buffer.from(JSON.stringify(many)), 'json')).toThrow('over 1 million objects');
  expect(() => decodeEvents(pack(many), 'msgpack')).toThrow('over 1 million objects');
});

test('a damaged predicate is answered, or is a query error', () => {
  const grid = new Grid();
  const fields = { type: textField((unit) => unit.type), cars: numberField((unit) => unit.cars) };
  const units = grid.map('units')({ fields, hash: ['type'], sorted: ['cars'] });
  grid.transact(() => units.set('1', { type: 'ICM4', cars: 4 }));
  const texts = [
    "type LIKE 'I_M%' AND NOT (cars BETWEEN 1 AND 3)",
    "cars IN (3, -4.5) OR type <> 'x' OR type IS NULL",
  ];

  fc.assert(
    fc.property(mutated(texts.map((text) => Buffer.from(text))), (bytes) => {
      try {
        units.query(parseWhere(bytes.toString()));
      } catch (error) {
        expect(error).toBeInstanceOf(QueryError);
      }
    }),
    runs(1000),
  );
});
