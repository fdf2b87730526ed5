import type { Tally } from '../../domain/round.ts';
import type { Settings } from '../../domain/settings.ts';
import { HOUR, type Seconds } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { History, Moment, StoredEntry } from '../../mapstore/history.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { Recorder } from '../../pipelines/archive/records.ts';

/** The body of a `snapshot` record. It is written after the `entries` of its batch, and so says that they are whole. */
export interface Snapshot {
  readonly settings: Settings;
  /** Of the last change before it. */
  readonly seq: number;
}

/** Who leads, and how. */
export interface Leader {
  readonly stream: string;
  readonly epoch: number;
  readonly site: string;
  readonly offset: Seconds;
  readonly settings: Settings;
}

/** A replay starts from a snapshot, and takes about as long for these hours as it does to load that. */
const SNAPSHOT_EVERY = 4 * HOUR;

/** Archives the store as it stands, unless its stream has a recent snapshot on that day. */
export async function snapshotIfDue(
  history: History,
  archive: Archive,
  leader: Leader,
  day: string,
  now: Seconds,
): Promise<void> {
  for await (const page of archive.read({ day, kind: 'snapshot', stream: leader.stream, brief: true }))
    if (page.some(({ time }) => Math.abs(now - time) < SNAPSHOT_EVERY)) return;
  const records = await snapshotOf(history, leader);
  if (records.length === 0) return;
  await archive.write(records.slice(0, -1));
  await archive.write(records.slice(-1));
}

async function snapshotOf(history: History, leader: Leader): Promise<ArchiveRecord[]> {
  const pages: Uint8Array[] = [];
  let moment: Moment | undefined;
  let time = 0;
  for await (const [of, entries] of history.entries()) {
    moment = of;
    time = timeIn(entries) ?? time;
    pages.push(packr.pack(entries));
  }
  // While input lags, the engine's clock is behind the wall clock by which commits are dated.
  if (leader.settings.clock === 'wall') time = Math.max(time, Date.now() / 1000);
  // Another leader may have other settings.
  if (moment?.epoch !== leader.epoch || time === 0) return [];
  const recorder = new Recorder(moment.batch, leader);
  for (const page of pages) recorder.addBytes('entries', time, page);
  recorder.add('snapshot', time, {
    body: JSON.stringify({ settings: leader.settings, seq: moment.seq } satisfies Snapshot),
  });
  return recorder.records;
}

function timeIn(entries: readonly StoredEntry[]): Seconds | undefined {
  const tally = entries.find(([map]) => map === 'engine');
  return tally && (packr.unpack(tally[2]) as Tally).now;
}
