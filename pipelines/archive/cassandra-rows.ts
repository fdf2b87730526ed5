// Where a record lies, and in what form. That follows from the record alone, so a repeated write lands on the same
// rows. None of these numbers can change while an archive exists.

import { pack, unpack } from 'msgpackr';
import type { Selection } from './archive.ts';
import type { Insert, Row } from './cassandra-session.ts';
import type { ArchiveRecord, RecordKind } from './record.ts';

/** A partition holds one span of batches and one band of indexes: 16,384 rows at most, however large the commits. */
export const SPAN_BATCHES = 256;
export const BAND_INDEXES = 64;

/** A volume is one partition of the directory. */
const VOLUME_SPANS = 4096;

/** Beyond this a record's `body` and `raw` get a partition to themselves, in parts. */
const ROW_BYTES = 4096;
const PART_BYTES = 2 ** 20;

/** What a row takes in a batch besides its content. */
export const KEY_BYTES = 150;

/** One day, kind and stream, for about a million batches. */
export interface Volume {
  readonly day: string;
  readonly kind: RecordKind;
  readonly stream: string;
  readonly volume: number;
}

export const spanOf = (batch: number): number => Math.floor(batch / SPAN_BATCHES);
export const bandOf = (index: number): number => Math.floor(index / BAND_INDEXES);
export const volumeOf = (span: number): number => Math.floor(span / VOLUME_SPANS);

export const volumeKey = (network: string, { day, kind, stream, volume }: Volume): string =>
  `${network}/${day}/${kind}/${stream}/${volume}`;
export const partitionKey = (volume: string, span: number, band: number): string =>
  `${volume}/${span}/${band}`;
export const largeKey = (partition: string, batch: number, index: number): string =>
  `${partition}/${batch}/${index}`;

export const RECORD_COLUMNS = [
  'partition',
  '"batch"',
  'position',
  'details',
  'subjects',
  'body',
  'raw',
  'large',
];
export const LARGE_COLUMNS = ['record', 'part', 'bytes'];

/** A record's own row, and its rows in the table of large ones. */
export function rowsOf(partition: string, record: ArchiveRecord): [row: Insert, parts: Insert[]] {
  const { day, kind, stream, batch, index, body, raw, ...rest } = record;
  // Both the driver and the server pay by the column.
  const details = JSON.stringify(rest);
  const subjects = subjectsOf(record);
  // The driver would write an empty list as null, which is a tombstone.
  const start = [partition, BigInt(batch), index, details, subjects.length > 0 ? subjects : undefined];
  const briefBytes = KEY_BYTES + Buffer.byteLength(details) + Buffer.byteLength(subjects.join());
  const bytes = briefBytes + Buffer.byteLength(body ?? '') + (raw?.length ?? 0);
  if (bytes <= ROW_BYTES) {
    const buffer = raw && Buffer.from(raw.buffer, raw.byteOffset, raw.length);
    return [{ values: [...start, body, buffer, undefined], bytes }, []];
  }
  const packed = pack({ ...(body !== undefined && { body }), ...(raw && { raw }) });
  const parts = Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, (_, part) => ({
    values: [
      largeKey(partition, batch, index),
      part,
      packed.subarray(part * PART_BYTES, (part + 1) * PART_BYTES),
    ],
    bytes: PART_BYTES,
  }));
  return [{ values: [...start, undefined, undefined, packed.length], bytes: briefBytes }, parts];
}

function subjectsOf({ trips = [], units = [], conflict }: Partial<ArchiveRecord>): string[] {
  return [
    ...trips.map((trip) => `trip ${trip}`),
    ...units.map((unit) => `unit ${unit}`),
    ...(conflict === undefined ? [] : [`conflict ${conflict}`]),
  ];
}

/** What a row's `subjects` must hold to be selected. */
export function subjectsAsked({ trip, unit, conflict }: Selection): string[] {
  const listed = (id?: string): string[] => (id === undefined ? [] : [id]);
  return subjectsOf({ trips: listed(trip), units: listed(unit), conflict });
}

export function recordOf({ day, kind, stream }: Volume, row: Row): ArchiveRecord {
  const record = {
    day,
    kind,
    stream,
    batch: Number(row.batch),
    index: row.position,
    ...JSON.parse(row.details),
  };
  if (typeof row.body === 'string') record.body = row.body;
  if (row.raw) record.raw = row.raw;
  return record;
}

/** A large record's content, unless a part of it has yet to be written. */
export function contentOf(
  parts: readonly Row[],
  bytes: number,
): Pick<ArchiveRecord, 'body' | 'raw'> | undefined {
  const packed = Buffer.concat(parts.map((part) => part.bytes));
  return packed.length === bytes ? unpack(packed) : undefined;
}
