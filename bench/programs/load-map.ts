import { Grid } from '../../grid/index.ts';
import { callback, from, type KafkaRecord, kafkaTopics } from '../../src/pipelines.ts';
import { checksumOf, type Result } from './checksum.ts';

const input: { brokers: string[]; topics: [string, string]; records: number; loads: number } = JSON.parse(
  process.argv[2],
);
const fail = (fields: object, message: string): never => {
  throw new Error(`${message}: ${JSON.stringify(fields)}`);
};
const log = { debug() {}, info() {}, warn: fail, error: fail };

/** From connecting until the map holds every record, with a transaction for each batch. */
async function load(): Promise<Result> {
  const grid = new Grid();
  const map = grid.map<number>('records')({ storage: 'packed' });
  const full = new AbortController();
  const started = performance.now();
  const write = (records: KafkaRecord[]): void => {
    grid.transact(() => {
      for (const record of records) map.set(record.keyText ?? '', record.bytes.readInt32BE(record.valueAt));
    });
    if (map.size >= input.records) full.abort();
  };
  await from(kafkaTopics(...input.topics))
    .to(callback(write))
    .run({ kafka: { brokers: input.brokers }, signal: full.signal, log });
  const seconds = (performance.now() - started) / 1000;
  return {
    seconds,
    count: map.size,
    checksum: checksumOf(Iterator.from(map.keys()).map((key) => [key, map.get(key) ?? 0])),
  };
}

for (let warmUp = 1; warmUp < input.loads; warmUp++) await load();
process.stdout.write(JSON.stringify(await load()));
