// Both the driver and the server pay by the row and the column, so a row has all of a commit's records in its partition.
// Its key has the first and the last of them: one that is written again is the same, or lies beside it.

import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { Packr } from 'msgpackr';
import type { Selection } from './archive.ts';
import { largeKey, type Volume } from './cassandra-keys.ts';
import { type Insert, KEY_BYTES, type Row } from './cassandra-session.ts';
import type { ArchiveRecord } from './record.ts';

type Content = Pick<ArchiveRecord, 'body' | 'raw'>;

type Pair = [body?: string | null, raw?: Uint8Array | null];

/** A record as its row has it, and where its content is if that is large. */
export type Found = readonly [
  record: ArchiveRecord,
  large?: { readonly key: string; readonly bytes: number },
];

/** Beyond this a record's content gets a partition to itself, in parts. */
const CONTENT_BYTES = 4096;
const PART_BYTES = 2 ** 20;

const packr = new Packr({ useRecords: false, skipValues: [undefined] });
const FAST = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/** A server's work goes by the byte, and its driver cannot compress. */
const squeeze = (value: unknown): Buffer => zstdCompressSync(packr.pack(value), FAST);
const expand = <Value>(bytes: Buffer): Value => packr.unpack(zstdDecompressSync(bytes));

export const RECORD_COLUMNS = [
  'partition',
  '"batch"',
  'first',
  'last',
  'details',
  'subjects',
  'contents',
  'large',
];
export const LARGE_COLUMNS = ['record', 'part', 'bytes'];

/** The rows of the records of one partition, and of their large contents. */
export function rowsOf(
  partition: string,
  records: readonly ArchiveRecord[],
): [rows: Insert[], parts: Insert[]] {
  const parts: Insert[] = [];
  const rows = Array.from(
    Map.groupBy(records, ({ batch }) => batch),
    ([batch, ofBatch]) => {
      const large: Record<number, number> = {};
      const contents = ofBatch.map(({ index, body, raw }) => {
        if (Buffer.byteLength(body ?? '') + (raw?.length ?? 0) <= CONTENT_BYTES)
          return [body ?? null, raw ?? null];
        const packed = squeeze([body ?? null, raw ?? null]);
        large[index] = packed.length;
        parts.push(...partsOf(largeKey(partition, batch, index), packed));
        return [];
      });
      const details = squeeze(ofBatch.map(detailsOf));
      const subjects = [...new Set(ofBatch.flatMap(subjectsOf))];
      const packed = squeeze(contents);
      const key = [partition, BigInt(batch), ofBatch[0].index, ofBatch[ofBatch.length - 1].index];
      // The driver would write an empty collection as null, which is a tombstone.
      const values = [...key, details, unlessEmpty(subjects), packed, unlessEmpty(large)];
      return {
        values,
        bytes: KEY_BYTES + details.length + Buffer.byteLength(subjects.join()) + packed.length,
      };
    },
  );
  return [rows, parts];
}

/** What neither the row's key nor its `contents` has. Packing skips what is undefined. */
function detailsOf(record: ArchiveRecord): Partial<ArchiveRecord> {
  const none = undefined;
  return { ...record, day: none, kind: none, stream: none, batch: none, body: none, raw: none };
}

function partsOf(key: string, packed: Buffer): Insert[] {
  return Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, (_, part) => ({
    values: [key, part, packed.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)],
    bytes: PART_BYTES,
  }));
}

function unlessEmpty(collection: object): object | undefined {
  return Object.keys(collection).length > 0 ? collection : undefined;
}

export function subjectsOf({ trips = [], units = [], conflict }: Partial<ArchiveRecord>): string[] {
  return [
    ...trips.map((trip) => `trip ${trip}`),
    ...units.map((unit) => `unit ${unit}`),
    ...(conflict === undefined ? [] : [`conflict ${conflict}`]),
  ];
}

/** The subjects that a record must have to be selected. */
export function subjectsAsked({ trip, unit, conflict }: Selection): string[] {
  const listed = (id?: string): string[] => (id === undefined ? [] : [id]);
  return subjectsOf({ trips: listed(trip), units: listed(unit), conflict });
}

/** The row may have been read without `contents` and `large`. */
export function foundIn({ day, kind, stream }: Volume, partition: string, row: Row): Found[] {
  const batch = Number(row.batch);
  const contents = row.contents ? expand<Pair[]>(row.contents) : [];
  return expand<ArchiveRecord[]>(row.details).map((details, at) => {
    const record = Object.assign({ day, kind, stream, batch }, details, contentOf(contents[at] ?? []));
    const bytes = row.large?.[details.index];
    return [record, bytes && { key: largeKey(partition, batch, details.index), bytes }];
  });
}

/** A large record's content, unless a part of it has yet to be written. */
export function largeContentOf(parts: readonly Row[], bytes: number): Content | undefined {
  const packed = Buffer.concat(parts.map((part) => part.bytes));
  return packed.length === bytes ? contentOf(expand(packed)) : undefined;
}

function contentOf([body, raw]: Pair): Content {
  return { ...(typeof body === 'string' && { body }), ...(raw && { raw }) };
}
