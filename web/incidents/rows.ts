import type { Conflict } from '../../domain/conflict.ts';
import type { Entry, Slot } from './steady.ts';

export const SHELF = 'shelf';

export interface IncidentRow {
  readonly type: 'incident';
  readonly key: string;
  readonly id: string;
  readonly title: string;
  /** As they are now, in order of due time, even while the list is held. Empty once all have closed. */
  readonly open: readonly Conflict[];
  readonly unfolded: boolean;
}

export interface ConflictRow {
  readonly type: 'conflict';
  readonly key: string;
  readonly id: string;
  readonly parent: string;
  readonly conflict: Conflict;
  readonly closed: boolean;
}

interface ShelfRow {
  readonly type: 'shelf';
  readonly key: typeof SHELF;
  readonly count: number;
  readonly unfolded: boolean;
}

export type Row = IncidentRow | ConflictRow | ShelfRow;

export interface Listing {
  readonly rows: readonly Row[];
  /** The open conflicts that would get a row, or their incident would, if the list were not held. */
  readonly waiting: readonly Conflict[];
}

/** An incident has one row for what is on the shelf, and one for what is not. */
export function keyOf({ incident, shelved }: Pick<Entry, 'incident' | 'shelved'>): string {
  return `${shelved ? 'shelved' : 'open'}/${incident}`;
}

/** By row key, which is made once for each group: a storm has thousands of items. */
function grouped<Item extends Entry>(items: readonly Item[]): Map<string, Item[]> {
  const [open, shelf] = [new Map<string, Item[]>(), new Map<string, Item[]>()];
  for (const item of items) {
    const groups = item.shelved ? shelf : open;
    const group = groups.get(item.incident);
    if (group) group.push(item);
    else groups.set(item.incident, [item]);
  }
  return new Map([...open.values(), ...shelf.values()].map((group) => [keyOf(group[0]), group]));
}

/** Lays out the slots, with the entries' present figures. `unfolded` holds the keys of rows. */
export function listRows(
  slots: readonly Slot[],
  entries: readonly Entry[],
  unfolded: ReadonlySet<string>,
): Listing {
  const placed = grouped(slots);
  const current = grouped(entries);
  const active: Row[] = [];
  const shelf: Row[] = [];
  let count = 0;
  for (const [key, group] of placed) {
    const { incident, shelved } = group[0];
    const now = current.get(key) ?? current.get(keyOf({ incident, shelved: !shelved })) ?? [];
    const { title } = now[0] ?? group[0];
    const rows = shelved ? shelf : active;
    const open = now.map(({ conflict }) => conflict);
    rows.push({ type: 'incident', key, id: incident, title, open, unfolded: unfolded.has(key) });
    if (shelved) count += group.length;
    for (const { conflict, closedAt } of unfolded.has(key) ? group : []) {
      const { id } = conflict;
      rows.push({ type: 'conflict', key: id, id, parent: key, conflict, closed: closedAt !== undefined });
    }
  }
  if (count > 0) active.push({ type: 'shelf', key: SHELF, count, unfolded: unfolded.has(SHELF) });

  const waiting = [...current].flatMap(([key, group]) => {
    if (group[0].shelved || (placed.has(key) && !unfolded.has(key))) return [];
    const shown = new Set(placed.get(key)?.map(({ conflict }) => conflict.id));
    return group.map(({ conflict }) => conflict).filter(({ id }) => !shown.has(id));
  });
  return { rows: unfolded.has(SHELF) ? active.concat(shelf) : active, waiting };
}
