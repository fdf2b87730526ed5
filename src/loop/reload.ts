import { Refusal } from '../../domain/refusal.ts';
import type { GridMap } from '../../grid/map.ts';
import type { LoggedCommit, Write } from '../../mapstore/cluster/commit-log.ts';
import { type Head, type Store, StoreError } from '../../mapstore/store.ts';
import type { Loop } from './loop.ts';

/** A client that has missed more changes than this gets a snapshot. */
export const RESUMABLE_CHANGES = 5000;

/** The commits that are read, and adopted, at a time. */
export const PAGE_COMMITS = 20;

/** Whether commits go on from a head, with none missing. */
export function goOnFrom({ stream, batch }: Head, [first]: readonly LoggedCommit[]): boolean {
  return !first || (first.head.stream === stream && first.head.batch === batch + 1);
}

/**
 * Makes the grid what the store holds, in one step. A leader may write meanwhile, so the commits since the reading
 * began are laid over what was read.
 */
export async function reload(loop: Loop, store: Store): Promise<void> {
  let head = await store.peek();
  const maps = new Map<GridMap<unknown>, Map<string, unknown>>();
  for (const map of loop.durable) {
    const values = new Map<string, unknown>(Array.from(map.keys(), (key) => [key, undefined]));
    for await (const entries of store.entries(map))
      for (const [key, value] of entries) values.set(key, value);
    maps.set(map, values);
  }
  for (let more = true; more;) {
    const commits = (await store.shared?.commits.after(head.batch, PAGE_COMMITS, loop.durable)) ?? [];
    if (!goOnFrom(head, commits))
      throw new StoreError('unavailable', 'the store moved on faster than it could be read');
    for (const { writes } of commits) for (const [map, key, value] of writes) maps.get(map)?.set(key, value);
    head = commits.at(-1)?.head ?? head;
    more = commits.length === PAGE_COMMITS;
  }
  const last = head.written.conflicts;
  const recent = await store.outbox('conflicts', Math.max(0, last - RESUMABLE_CHANGES), RESUMABLE_CHANGES);
  loop.adopt(head, writesOf(maps));
  loop.emit(
    'reload',
    recent.filter(({ seq }) => seq <= last),
  );
}

/** The first reading. It refuses days that the clock would drop at once. */
export async function load(loop: Loop, store: Store, wall = Date.now() / 1000): Promise<void> {
  await reload(loop, store);
  const { engine } = loop;
  if (engine.railway.settings.clock !== 'wall' || !engine.isReplayOfThePast(wall)) return;
  throw new Refusal(
    'the store holds a replay of past days, which the wall clock would drop: add --clock events, or use another store',
  );
}

function* writesOf(maps: ReadonlyMap<GridMap<unknown>, ReadonlyMap<string, unknown>>): Iterable<Write> {
  for (const [map, values] of maps) for (const [key, value] of values) yield [map, key, value];
}
