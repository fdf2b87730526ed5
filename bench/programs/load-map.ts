import { Grid } from '../../grid/index.ts';
import { KafkaSource } from '../../pipelines/kafka/index.ts';

export interface Load {
  readonly seconds: number;
  readonly count: number;
  /** The sum of each value times its key's hash code, in Java's 32-bit arithmetic. */
  readonly checksum: number;
}

const input: { brokers: string[]; topicPrefix: string; records: number; loads: number } = JSON.parse(
  process.argv[2],
);
const fail = (fields: object, message: string): never => {
  throw new Error(`${message}: ${JSON.stringify(fields)}`);
};
const log = { debug() {}, info() {}, warn: fail, error: fail };

/** From connecting until the map holds every record, with a transaction for each delivery. */
async function load(): Promise<Load> {
  const grid = new Grid();
  const map = grid.map<number>('records')({ storage: 'packed' });
  const started = performance.now();
  const source = await new Promise<KafkaSource>((resolve) => {
    const reading = new KafkaSource(
      { ...input, createTopics: false },
      {
        offsets: [],
        log,
        async onRecords(records) {
          grid.transact(() => {
            for (const record of records)
              map.set(record.keyText ?? '', record.bytes.readInt32BE(record.valueAt));
          });
          if (map.size >= input.records) resolve(reading);
        },
      },
    );
    reading.start();
  });
  const seconds = (performance.now() - started) / 1000;
  await source.stop();

  let checksum = 0;
  for (const key of map.keys()) checksum = (checksum + Math.imul(hashCode(key), map.get(key) ?? 0)) | 0;
  return { seconds, count: map.size, checksum };
}

function hashCode(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

for (let warmUp = 1; warmUp < input.loads; warmUp++) await load();
process.stdout.write(JSON.stringify(await load()));
