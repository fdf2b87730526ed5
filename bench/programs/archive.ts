// Moves a store's backlog to an empty archive, or has the driver alone write the same records there.

import { crc32 } from 'node:zlib';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { openArchive } from '../../pipelines/archive/open.ts';
import { type ArchiveRecord, RECORD_KINDS } from '../../pipelines/archive/record.ts';
import { catchUp } from '../../src/archive/catch-up.ts';

export interface Order {
  readonly side: 'ours' | 'peer';
  readonly store: string;
  readonly place: string;
  readonly network: string;
  /** Whether all is read back afterwards. */
  readonly checks: boolean;
}

export interface Written {
  readonly eventsPerSecond: number;
  readonly peakMegabytes: number;
  readonly checksum?: number;
}

const { side, store, place, network, checks }: Order = JSON.parse(process.argv[2]);
const history = new History(await openDatabase(store, { readonly: true }));
const archive = await openArchive(place, network);

let events = 0;

function drain(into: Pick<Archive, 'write'>): Promise<unknown> {
  const write: Archive['write'] = (records) => {
    for (const { kind } of records) if (kind === 'event' || kind === 'decision') events++;
    return into.write(records);
  };
  return Array.fromAsync(catchUp(history, { write }, Infinity));
}

/** The peer has the records, and whatever else it needs, ready before the clock starts. */
async function driverAlone(): Promise<() => Promise<unknown>> {
  const writes: (readonly ArchiveRecord[])[] = [];
  await drain({ write: async (records) => void writes.push(records) });
  const peer = await (place.startsWith('cassandra:')
    ? import('../peers/drivers/cassandra.ts')
    : import('../peers/drivers/duckdb.ts'));
  return peer.prepare(place, network, writes);
}

async function checksum(): Promise<number> {
  let sum = 0;
  for (const day of await archive.days())
    for (const kind of RECORD_KINDS)
      for await (const page of archive.read({ day, kind }))
        for (const { raw, ...rest } of page) sum = crc32(raw ?? '', crc32(JSON.stringify(rest), sum));
  return sum;
}

const work = side === 'ours' ? () => drain(archive) : await driverAlone();
const started = performance.now();
await work();
const written: Written = {
  eventsPerSecond: (1000 * events) / (performance.now() - started),
  peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
  checksum: checks ? await checksum() : undefined,
};
process.stdout.write(JSON.stringify(written), () => process.exit());
