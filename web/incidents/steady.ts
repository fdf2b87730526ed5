import type { Conflict } from '../../domain/conflict.ts';
import { dueOf } from './grouping.ts';

/** A due time must move this far before its row does. */
const SLACK_SECONDS = 180;
export const LINGER_MILLISECONDS = 5000;

/** An open conflict, and where it belongs in the list. */
export interface Entry {
  readonly conflict: Conflict;
  readonly incident: string;
  readonly title: string;
  readonly shelved: boolean;
}

/** A conflict's place in the list, which may lag behind where it belongs. */
export interface Slot extends Entry {
  readonly sortedAt: number;
  /** In the browser's milliseconds. */
  readonly closedAt?: number;
}

function slotOf({ incident, title, shelved }: Entry, conflict: Conflict, sortedAt: number): Slot {
  return { conflict, incident, title, shelved, sortedAt };
}

/** The next state of the list. While it is `held`, conflicts change in place, and none comes, goes or moves. */
export function settle(
  before: readonly Slot[],
  entries: readonly Entry[],
  wall: number,
  held: boolean,
): Slot[] {
  const unplaced = new Map<string, Entry>();
  for (const entry of entries) unplaced.set(entry.conflict.id, entry);
  const slots: Slot[] = [];
  for (const slot of before) {
    const entry = unplaced.get(slot.conflict.id);
    unplaced.delete(slot.conflict.id);
    if (!entry) {
      const closedAt = slot.closedAt ?? wall;
      if (held || wall - closedAt < LINGER_MILLISECONDS) slots.push({ ...slot, closedAt });
    } else if (held) {
      slots.push(slotOf(slot, entry.conflict, slot.sortedAt));
    } else {
      const due = dueOf(entry.conflict);
      slots.push(
        slotOf(entry, entry.conflict, Math.abs(due - slot.sortedAt) < SLACK_SECONDS ? slot.sortedAt : due),
      );
    }
  }
  if (held) return slots;
  for (const entry of unplaced.values()) slots.push(slotOf(entry, entry.conflict, dueOf(entry.conflict)));
  return slots.sort((a, b) => a.sortedAt - b.sortedAt);
}
