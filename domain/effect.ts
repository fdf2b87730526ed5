import type { Effect } from './api.ts';
import type { Conflict } from './conflict.ts';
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
