import type { CommandOutcome, Effect } from '../../domain/api.ts';
import { effectOf } from '../../domain/effect.ts';
import type { Result } from '../../domain/engine.ts';
import type { Outcome } from '../../domain/round.ts';
import { DAY, type Seconds } from '../../domain/time.ts';
import { numberField, textField } from '../../grid/fields.ts';
import type { Grid } from '../../grid/grid.ts';
import type { GridMap } from '../../grid/map.ts';
import { type CommandOrigin, isCommand } from './input.ts';

/** A command some of whose events still wait. */
interface Pending {
  readonly outcome: CommandOutcome;
  readonly unsettled: number;
  readonly changedAnything: boolean;
}

interface Owed {
  readonly address: string;
  /** On the wall clock. */
  readonly since: Seconds;
}

const OWED_FOR = DAY;
const MAX_OWED = 10_000;

/** A client's id is its own choice, so it counts only together with its user. */
export function addressOf({ client, by }: Pick<CommandOrigin, 'client' | 'by'>): string {
  return JSON.stringify([client, by]);
}

const NO_EFFECT: Effect = { opened: [], updated: [], closed: [], rejected: [], waiting: [] };

export function firstOutcome(origin: CommandOrigin): CommandOutcome {
  return { ...origin, status: 'pending', ...NO_EFFECT };
}

/** Follows each command until all its events are settled. The store keeps the outcomes. */
export class Commands {
  readonly pending: GridMap<Pending>;
  /** The commands whose outcome is not known to have reached their client. */
  readonly owed;
  readonly #delivered = new Set<string>();

  constructor(grid: Grid) {
    this.pending = grid.map<Pending>('pendingCommands')();
    this.owed = grid.map<Owed>('owedOutcomes')({
      fields: { address: textField((owed) => owed.address), since: numberField((owed) => owed.since) },
      hash: ['address'],
      sorted: ['since'],
    });
  }

  /** Oldest first. */
  owedTo(address: string): string[] {
    const since = (command: string): Seconds => this.owed.get(command)?.since ?? 0;
    const commands = [...this.owed.hash('address').keys(address)];
    return commands.filter((command) => !this.#delivered.has(command)).sort((a, b) => since(a) - since(b));
  }

  /** The next commit stores this. */
  noteDelivered(address: string, command: string): void {
    if (this.owed.get(command)?.address === address) this.#delivered.add(command);
  }

  /** Forgets the outcomes that were delivered, and those that have been owed for too long. */
  settle(wall: Seconds): void {
    if (this.owed.size + this.#delivered.size === 0) return;
    for (const command of this.#delivered) {
      if (this.owed.get(command)) this.owed.delete(command);
      else this.#delivered.delete(command);
    }
    const bySince = this.owed.sorted('since');
    const horizon = this.owed.size > MAX_OWED ? bySince.lowest() : wall - OWED_FOR;
    for (const command of bySince.keys(undefined, horizon)) this.owed.delete(command);
  }

  begin(origin: CommandOrigin, events: number, wall: Seconds): void {
    if (origin.client !== undefined)
      this.owed.set(origin.command, { address: addressOf(origin), since: wall });
    this.pending.set(origin.command, {
      outcome: firstOutcome(origin),
      unsettled: events,
      changedAnything: false,
    });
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
