import { isDeepStrictEqual } from 'node:util';
import type { Conflict } from '../../domain/conflict.ts';
import type { Received } from '../servers/subscriber.ts';
import type { Command } from './load.ts';
import type { Stored } from './stored.ts';

export type Figures = Record<string, number | string>;
export type Sent = Received & { topic: string };
export type View = { seq: number; conflicts: Conflict[] };

/** What was sent to a disturbed service, and what came of it. */
export interface Evidence {
  /** The input topics, as a `read_committed` subscriber sees them. */
  readonly records: Sent[];
  readonly commands: ReadonlyMap<string, Command>;
  readonly malformed: ReadonlySet<string>;
  readonly views: View[];
  /** In a cluster, the maps that each node serves at the end. The leader's come first. */
  readonly grids: Map<string, unknown>[];
  /** The output topics, likewise. */
  readonly changes: string[];
  readonly deadLetters: string[];
  readonly stored: Stored;
}

/** The `source` of the events in upstream transactions that abort. */
export const ABORTED = 'aborted upstream';

export type Pledge = keyof typeof PLEDGES;

export class Broken extends Error {
  readonly pledges: Pledge[];

  constructor(breaches: [Pledge, string][]) {
    super(breaches.map(([pledge, how]) => `${pledge}: ${how}`).join('\n'));
    this.pledges = breaches.map(([pledge]) => pledge);
  }
}

const placeOf = ({ topic, partition, offset }): string => `${topic}/${partition}/${offset}`;
const nameOf = (origin): string =>
  origin.client?.startsWith('listener-') ? origin.command : (origin.client ?? placeOf(origin));
const parsed = (values: string[]) => values.map((value) => JSON.parse(value));

function grouped<Item, Value>(items: Item[], entryOf: (item: Item) => [string, Value]): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const [key, value] of items.map(entryOf)) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(value);
  }
  return groups;
}

/**
 * Each event that had to apply, once. Kafka's partitions and HTTP have no order between them, so the journal
 * gives the order, and settles the commands that got no answer. It gives no event.
 */
export function inOrderOfJournal({ records, commands, stored }: Evidence): string[] {
  const journalled = new Set(stored.origins.map(nameOf));
  const due = new Map(records.map((record) => [placeOf(record), record.value]));
  for (const [client, { event, status }] of commands) {
    if (status ? status === 202 : journalled.has(client)) due.set(client, JSON.stringify(event));
  }
  return [...new Set([...journalled, ...due.keys()])].flatMap((name) => due.get(name) ?? []);
}

/** Names the first difference between two lists or maps. */
function* differences(found, expected): Generator<string> {
  const [a, b] = [found, expected].map((each) => new Map(each.entries()));
  for (const key of new Set([...a.keys(), ...b.keys()])) {
    if (isDeepStrictEqual(a.get(key), b.get(key))) continue;
    if (Array.isArray(a.get(key)) && Array.isArray(b.get(key))) {
      for (const inner of differences(a.get(key), b.get(key))) yield `${key}, ${inner}`;
    } else yield `at ${key}: ${JSON.stringify(a.get(key))}, and not ${JSON.stringify(b.get(key))}`;
  }
}

/** Leaves out what follows from the wall clock, from the way in, or from where a batch ended. */
function comparable({ entries }: Stored): Map<string, unknown> {
  const without = { engine: ['sweptAt'], waiting: ['expiresAt', 'origin'] };
  const kept = [...entries].filter(([key]) => !/^(pendingCommands|owedOutcomes)\//.test(key));
  return new Map(
    kept.map(([key, value]) => {
      const fields = without[key.split('/')[0]];
      return [key, fields ? { ...value, ...Object.fromEntries(fields.map((it) => [it, null])) } : value];
    }),
  );
}

const byId = (conflicts: Conflict[]) => new Map(conflicts.map((conflict) => [conflict.id, conflict]));

const PLEDGES = {
  *'equal state'({ stored }: Evidence, undisturbed: Stored) {
    yield* differences(comparable(stored), comparable(undisturbed));
    yield* differences(stored.conflictRows, undisturbed.conflictRows);
  },

  *'equal followers'({ grids: [leader, ...followers] }: Evidence) {
    for (const follower of followers) yield* differences(follower, leader);
  },

  *'equal history'({ stored }: Evidence, undisturbed: Stored) {
    const histories = ({ changes }: Stored) =>
      grouped(parsed(changes), ({ stream, seq, ...change }) => [change.conflict.id, change]);
    const reasons = ({ deadLetters }: Stored) =>
      parsed(deadLetters)
        .map(({ reason }) => reason)
        .sort();
    yield* differences(histories(stored), histories(undisturbed));
    yield* differences(reasons(stored), reasons(undisturbed));
  },

  *'every record once'({ records, malformed, stored }: Evidence) {
    const offsets = (places) => grouped(places, (it: Sent) => [`${it.topic}/${it.partition}`, it.offset]);
    const good = records.filter(({ value }) => !malformed.has(value) && !value.includes(ABORTED));
    yield* differences(offsets(stored.origins.filter(({ topic }) => topic)), offsets(good));
  },

  *'every seq once'({ changes, deadLetters, stored }: Evidence) {
    for (const [seen, written] of [
      [changes, stored.changes],
      [deadLetters, stored.deadLetters],
    ]) {
      const seqs = parsed(seen).map(({ seq }) => seq);
      yield* differences(
        seqs,
        written.map((_, index) => index + 1),
      );
      yield* differences(seen, written);
    }
  },

  *'changes fold to the conflicts'({ changes, views, stored }: Evidence) {
    const open = new Map<string, Conflict>();
    for (const { seq, change, conflict } of parsed(changes)) {
      if (open.has(conflict.id) === (change === 'opened')) yield `seq ${seq} is ${change} out of turn`;
      if (change === 'closed') open.delete(conflict.id);
      else open.set(conflict.id, conflict);
      for (const view of views) if (view.seq === seq) yield* differences(byId(view.conflicts), open);
    }
    for (const { seq } of views) if (!(seq <= changes.length)) yield `a reader saw seq ${seq}`;
    const kept = [...stored.entries].filter(([key]) => key.startsWith('conflicts/'));
    yield* differences(byId(kept.map(([, { conflict }]) => conflict)), open);
  },

  *'answers hold'({ commands, stored }: Evidence) {
    const applied = grouped(stored.origins, (origin) => [nameOf(origin), origin]);
    for (const [client, { status, id }] of commands) {
      const times = applied.get(client)?.length ?? 0;
      const allowed = status === undefined ? [0, 1] : ({ 202: [1], 503: [0] }[status] ?? []);
      if (!allowed.includes(times)) yield `${client} got ${status}, and was applied ${times} times`;
      if (id && !stored.commands.has(id)) yield `${client} got ${status}, and has no outcome`;
    }
  },

  *'one dead letter each'({ records, malformed, deadLetters }: Evidence) {
    const letters = grouped(parsed(deadLetters), ({ origin, original }) => [
      nameOf(origin),
      Buffer.from(original, 'base64').toString(),
    ]);
    const bad = records.filter(({ value }) => malformed.has(value));
    if (bad.length < malformed.size) yield `only ${bad.length} malformed records reached the topics`;
    yield* differences(
      bad.map((record) => letters.get(placeOf(record))),
      bad.map(({ value }) => [value]),
    );
  },
};

/** Throws {@link Broken} with the first breach of each pledge that was not kept. */
export function judge(evidence: Evidence, undisturbed: Stored): Figures {
  const breaches = Object.entries(PLEDGES).flatMap(([pledge, check]): [Pledge, string][] => {
    const [first] = check(evidence, undisturbed);
    return first ? [[pledge as Pledge, first.slice(0, 2000)]] : [];
  });
  if (breaches.length > 0) throw new Broken(breaches);

  const { records, commands, changes, deadLetters, stored, grids } = evidence;
  const answered = (status?: number) => [...commands].filter(([, command]) => command.status === status);
  const journalled = new Set(stored.origins.map(nameOf));
  return {
    records: records.length,
    'got 202': answered(202).length,
    'got 503': answered(503).length,
    'no answer': answered().length,
    'of which stored': answered().filter(([client]) => journalled.has(client)).length,
    batches: stored.batches,
    changes: changes.length,
    'dead letters': deadLetters.length,
    entries: stored.entries.size,
    ...(grids.length > 0 && { 'entries on followers': grids[1].size }),
  };
}
