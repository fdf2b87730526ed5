import type { CommandOutcome, Effect } from '../../domain/api.ts';
import type { Conflict } from '../../domain/conflict.ts';
import type { Result } from '../../domain/engine.ts';
import type { Outcome } from '../../domain/round.ts';
import type { Grid } from '../../grid/grid.ts';
import type { GridMap } from '../../grid/map.ts';
import { type CommandOrigin, isCommand } from './input.ts';

export function effectOf({ outcomes, changes }: Result): Effect {
  const conflicts = (kind: string): Conflict[] =>
    changes.flatMap((each) => (each.change === kind ? each.conflict : []));
  // An event that waited and was released has two outcomes, of which the last counts.
  const last = [...new Map(outcomes.map((outcome) => [outcome.arrival.event, outcome])).values()];
  const reasons = (status: string): string[] =>
    last.flatMap((each) => (each.status === status && each.reason) || []);
  return {
    opened: conflicts('opened'),
    updated: conflicts('updated'),
    closed: conflicts('closed'),
    rejected: reasons('rejected'),
    waiting: reasons('waiting'),
  };
}

/** A command some of whose events still wait. */
interface Pending {
  readonly outcome: CommandOutcome;
  readonly unsettled: number;
  readonly changedAnything: boolean;
}

const NO_EFFECT: Effect = { opened: [], updated: [], closed: [], rejected: [], waiting: [] };

/** Follows each command until all its events are settled. The store keeps the outcomes. */
export class Commands {
  readonly pending: GridMap<Pending>;

  constructor(grid: Grid) {
    this.pending = grid.map<Pending>('pendingCommands')();
  }

  begin(origin: CommandOrigin, events: number): void {
    const outcome: CommandOutcome = { ...origin, status: 'pending', ...NO_EFFECT };
    this.pending.set(origin.command, { outcome, unsettled: events, changedAnything: false });
  }

  /** The new outcome of each command that has an event in this result. */
  follow({ outcomes, changes }: Result): CommandOutcome[] {
    if (this.pending.size === 0) return [];
    const byCommand = new Map<string, Outcome[]>();
    for (const outcome of outcomes) {
      const { origin } = outcome.arrival;
      if (!isCommand(origin)) continue;
      if (!byCommand.has(origin.command)) byCommand.set(origin.command, []);
      byCommand.get(origin.command)?.push(outcome);
    }
    return [...byCommand].map(([id, own]) => this.#update(id, { outcomes: own, changes }));
  }

  #update(id: string, result: Result): CommandOutcome {
    const before = this.pending.get(id) as Pending;
    const effect = effectOf(result);
    const unsettled = before.unsettled - result.outcomes.filter(({ status }) => status !== 'waiting').length;
    const changedAnything =
      before.changedAnything || result.outcomes.some(({ status }) => status === 'applied');
    const rejected = [...before.outcome.rejected, ...effect.rejected];
    const settled = rejected.length > 0 ? 'rejected' : changedAnything ? 'applied' : 'superseded';
    const outcome: CommandOutcome = {
      ...before.outcome,
      status: unsettled > 0 ? 'pending' : settled,
      opened: [...before.outcome.opened, ...effect.opened],
      updated: [...before.outcome.updated, ...effect.updated],
      closed: [...before.outcome.closed, ...effect.closed],
      rejected,
      waiting: unsettled > 0 ? [...new Set([...before.outcome.waiting, ...effect.waiting])] : [],
    };
    this.pending.set(id, unsettled > 0 ? { outcome, unsettled, changedAnything } : undefined);
    return outcome;
  }
}
