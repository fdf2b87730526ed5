import type { Effect } from './api.ts';
import type { Conflict } from './conflict.ts';
import { compareText } from './derived/rotations.ts';
import type { Result } from './engine.ts';

export function effectOf({ outcomes, changes }: Result): Effect {
  const conflicts = (kind: string): Conflict[] =>
    changes.flatMap((each) => (each.change === kind ? each.conflict : []));
  // An event that waited and was released has two outcomes, of which the last counts.
  const last = [...new Map(outcomes.map((outcome) => [outcome.arrival.event, outcome])).values()];
  const reasons = (status: string): string[] => [
    ...new Set(last.flatMap((each) => (each.status === status && each.reason) || [])),
  ];
  return {
    opened: conflicts('opened'),
    updated: conflicts('updated'),
    closed: conflicts('closed'),
    rejected: reasons('rejected'),
    waiting: reasons('waiting'),
  };
}

/** By their conflicts' ids, since the order in which changes are found varies with the grid's past. */
export function inPublishedOrder(result: Result): Result {
  if (result.changes.length < 2) return result;
  return { ...result, changes: result.changes.toSorted((a, b) => compareText(a.conflict.id, b.conflict.id)) };
}
