import { Packr } from 'msgpackr';
import type { GridMap } from '../grid/map.ts';
import { type Dialect, once, type Row, type Statement } from './database.ts';
import { toLabel, toName } from './names.ts';
import type { Batch, ConflictRow, Head, OutboxRecord } from './store.ts';
import {
  COMMANDS,
  COMMITS,
  CONFLICTS,
  ENTRIES,
  INBOX,
  JOURNAL,
  OFFSETS,
  OUTBOX,
  UNARCHIVED,
} from './tables.ts';
import { beginTerm } from './terms.ts';

/** Plain MessagePack, which any language can read. */
export const packr = new Packr({ useRecords: false, int64AsType: 'number', skipValues: [undefined] });

/** The journal and raw input repeat a few shapes, so each row names their keys once. {@link packr} reads that too. */
const shapes = new Packr({ useRecords: true });

export function unpackValue<Value>({ codec }: GridMap<Value>, body: Uint8Array): Value {
  return codec ? codec.decode(packr.unpack(body)) : packr.unpack(body);
}

/** The head comes first: its row is the lock that orders all writers. With `isFollowed` the batch is also logged whole. */
export function batchStatements(dialect: Dialect, batch: Batch, isFollowed = false): Statement[] {
  const { head, storedAt, changes, journal, offsets, outbox, commands, conflicts = [], letters = [] } = batch;
  const written: Row[] = [];
  const deleted: Row[] = [];
  for (const { map, key, after } of changes) {
    if (after === undefined) deleted.push([map.name, toName(key)]);
    else written.push([map.name, toName(key), packr.pack(map.codec ? map.codec.encode(after) : after)]);
  }
  const positions = offsets.map(({ topic, partition, next, stamp = null, sinceStamp = null }) => [
    topic,
    partition,
    next,
    stamp,
    sinceStamp,
  ]);
  const outcomes = commands.map(({ id, outcome }) => [toName(id), storedAt, outcome]);
  const latest = new Map(conflicts.map((conflict) => [conflict.id, conflict]));
  const reported = Array.from(latest.values(), (conflict) => conflictRow(conflict, storedAt));
  const records = Object.entries(outbox).flatMap(([channel, all]) =>
    all.map((record) => outboxRow(channel, record, storedAt)),
  );
  const logged = { head, entries: [...written, ...deleted], changes: outbox.conflicts, commands };
  return [
    advance(head),
    ...(batch.beginsTerm ? beginTerm(dialect, head) : []),
    ...dialect.upsert(ENTRIES, written),
    ...dialect.remove(ENTRIES, deleted),
    ...dialect.upsert(OFFSETS, positions),
    ...dialect.upsert(COMMANDS, outcomes),
    ...dialect.upsert(CONFLICTS, reported),
    ...dialect.insert(JOURNAL, journal.length > 0 ? [[head.batch, storedAt, shapes.pack(journal)]] : []),
    ...dialect.insert(
      UNARCHIVED,
      journal.length > 0 && batch.originals ? [[head.batch, shapes.pack(batch.originals)]] : [],
    ),
    ...dialect.insert(OUTBOX, records),
    ...dialect.remove(
      INBOX,
      letters.map((id) => [id]),
    ),
    ...dialect.insert(COMMITS, isFollowed ? [[head.batch, packr.pack(logged)]] : []),
  ];
}

export function outboxRow(channel: string, { seq, key, value }: OutboxRecord, storedAt: number): Row {
  return [channel, seq, storedAt, key === null ? null : toName(key), value];
}

function advance({ epoch, batch, written, published }: Head): Statement {
  const seqs = [written, published].flatMap((cursors) => [cursors.conflicts, cursors['dead-letters']]);
  const sql = `UPDATE omloop_head SET batch = ?, conflicts_written = ?, dead_letters_written = ?,
    conflicts_published = ?, dead_letters_published = ? WHERE epoch = ? AND batch = ?`;
  return { ...once(sql, batch, ...seqs, epoch, batch - 1), fence: true };
}

function conflictRow(conflict: ConflictRow, storedAt: number): Row {
  return [
    toName(conflict.id),
    conflict.kind,
    conflict.severity,
    conflict.serviceDate,
    new Date(conflict.dueAt * 1000).toISOString().replace(/\.\d+/, ''),
    toLabel(conflict.station),
    ...[conflict.trips, conflict.duties, conflict.units].map((ids) => toLabel(ids.join(','))),
    conflict.shortfall ?? null,
    ...[conflict.causeKind, conflict.causeId, conflict.message].map((text) => toLabel(text)),
    conflict.reason === undefined ? 'open' : 'closed',
    conflict.reason ?? null,
    storedAt,
  ];
}
