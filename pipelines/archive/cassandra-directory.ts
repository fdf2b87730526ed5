import type { Selection } from './archive.ts';
import { bandOf, partitionKey, spanOf, type Volume, volumeKey, volumeOf } from './cassandra-keys.ts';
import { type Insert, KEY_BYTES, type Row, type Session } from './cassandra-session.ts';
import type { ArchiveRecord } from './record.ts';

/** The partitions that hold one span of batches. */
export interface Span {
  readonly volume: Volume;
  readonly partitions: readonly string[];
}

/** Knows which partitions a network has. They are listed before they are written, and until they are gone. */
export class Directory {
  readonly #session: Session;
  readonly #network: string;

  constructor(session: Session, network: string) {
    this.#session = session;
    this.#network = network;
  }

  /** Lists the partitions of these records, and gives the records of each. */
  async add(records: readonly ArchiveRecord[]): Promise<Map<string, ArchiveRecord[]>> {
    const volumes = new Map<string, Insert>();
    const partitions: Insert[] = [];
    const held = new Map<string, ArchiveRecord[]>();
    for (const run of runsOf(records)) {
      const [{ day, kind, stream, batch, index }] = run;
      const [span, band] = [spanOf(batch), bandOf(index)];
      const volume = volumeOf(span);
      const inVolume = volumeKey(this.#network, { day, kind, stream, volume });
      const key = partitionKey(inVolume, span, band);
      if (!held.has(key)) {
        volumes.set(inVolume, { values: [this.#network, day, kind, stream, volume], bytes: KEY_BYTES });
        partitions.push({ values: [inVolume, BigInt(span), band], bytes: KEY_BYTES });
      }
      held.getOrInsert(key, []).push(...run);
    }
    await this.#session.insert('days', ['network', 'day', 'kind', 'stream', 'volume'], [...volumes.values()]);
    await this.#session.insert('partitions', ['volume', 'span', 'band'], partitions);
    return held;
  }

  async days(): Promise<string[]> {
    const query = `SELECT day FROM ${this.#session.table('days')} WHERE network = ? GROUP BY network, day`;
    return (await this.#session.run(query, this.#network)).map(({ day }) => day);
  }

  /** In order of kind, stream and batch. */
  async *spans(selection: Pick<Selection, 'day'> & Partial<Selection>): AsyncIterable<Span> {
    const { day, kind, stream, fromBatch = 0, toBatch = Infinity } = selection;
    const query = `SELECT span, band FROM ${this.#session.table('partitions')} WHERE volume = ? AND span >= ?`;
    const [first, last] = [spanOf(fromBatch), spanOf(toBatch)];
    for (const volume of await this.#volumes(day)) {
      if (volume.kind !== (kind ?? volume.kind) || volume.stream !== (stream ?? volume.stream)) continue;
      if (volume.volume < volumeOf(first) || volume.volume > volumeOf(last)) continue;
      const key = volumeKey(this.#network, volume);
      const rows = await this.#session.run(query, key, BigInt(first));
      for (const [span, bands] of Map.groupBy(rows, (row) => Number(row.span)))
        if (span <= last)
          yield { volume, partitions: bands.map(({ band }) => partitionKey(key, span, band)) };
    }
  }

  async forget(day: string): Promise<void> {
    const session = this.#session;
    for (const volume of await this.#volumes(day))
      await session.run(
        `DELETE FROM ${session.table('partitions')} WHERE volume = ?`,
        volumeKey(this.#network, volume),
      );
    await session.run(
      `DELETE FROM ${session.table('days')} WHERE network = ? AND day = ?`,
      this.#network,
      day,
    );
  }

  #volumes(day: string): Promise<(Row & Volume)[]> {
    const query = `SELECT day, kind, stream, volume FROM ${this.#session.table('days')} WHERE network = ? AND day = ?`;
    return this.#session.run(query, this.#network, day) as Promise<(Row & Volume)[]>;
  }
}

/** Neighbours that share a row, and so need only one key made. */
function runsOf(records: readonly ArchiveRecord[]): ArchiveRecord[][] {
  const runs: ArchiveRecord[][] = [];
  for (const record of records) {
    const run = runs.at(-1);
    if (run && shareRow(run[0], record)) run.push(record);
    else runs.push([record]);
  }
  return runs;
}

function shareRow(a: ArchiveRecord, b: ArchiveRecord): boolean {
  return (
    a.batch === b.batch &&
    a.kind === b.kind &&
    a.day === b.day &&
    a.stream === b.stream &&
    bandOf(a.index) === bandOf(b.index)
  );
}
