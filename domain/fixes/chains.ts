import type { Cause } from '../conflict.ts';
import type { Event } from '../events/schemas.ts';
import type { Move, Option, Order, Present } from './move.ts';
import { sceneOf } from './scene.ts';
import { ranked, type Score, type Step, scoreOf } from './score.ts';
import type { Prospect, Trials } from './trials.ts';

/** Moves, one after the other. */
export interface Chain {
  readonly prospect: Prospect;
  readonly steps: readonly Step[];
  readonly score: Score;
}

/** How hard to look. */
export interface Effort {
  /** How many options of each move are tried for a conflict. */
  readonly options: number;
  readonly longestChain: number;
  /** How many chains are taken further. */
  readonly extensions: number;
  /** What it is after: the best chain for each first move, the best of all, or any clean one for a critical conflict. */
  readonly wants: 'each' | 'best' | 'any';
}

export interface Task {
  readonly present: Present;
  readonly trials: Trials;
  readonly moves: readonly Move[];
  readonly effort: Effort;
  /** What the events name as theirs. */
  readonly cause: Cause;
}

export interface Candidate {
  readonly move: Move;
  readonly option: Option;
}

type Stem = Pick<Chain, 'prospect' | 'steps'>;

/** In a hurry, a chain will do that breaks no more than this share of what it solves. */
const TOLERABLE = 0.25;
/** How many moves for drivers may follow one move at once. */
const STRANDED_DRIVERS = 2;

function isClean({ score }: Chain, { wants }: Effort): boolean {
  return (
    score.sound && (wants === 'any' ? score.broken <= TOLERABLE * score.solved : score.looseEnds.length === 0)
  );
}

/** The cost that a chain would have if its loose ends were tied up for nothing. */
const hopeOf = ({ score }: Chain): number => score.cost - score.broken;

/** A best-first search for the chains that solve one conflict. Each later move is for a loose end. */
export class Chains {
  /** By first move: the best sound chain so far. */
  readonly #best = new Map<Move, Chain>();
  readonly #unfinished: Chain[] = [];
  readonly #task: Task;
  readonly #id: string;

  constructor(task: Task, id: string) {
    this.#task = task;
    this.#id = id;
  }

  /** Best first. */
  get found(): Chain[] {
    return ranked(this.#task.moves.flatMap((move) => this.#best.get(move) ?? []));
  }

  /** Yields after each trial. */
  *search(prospect: Prospect): Generator<void> {
    yield* this.#extend({ prospect, steps: [] }, this.#id);
    const turns = new Map<Move, number>();
    const turnOf = ({ steps }: Chain): number => turns.get(steps[0].move) ?? 0;
    for (let left = this.#task.effort.extensions; left > 0; left--) {
      // First moves take turns, so that each has its chance to give a fix.
      const [chain] = this.#unfinished
        .filter((each) => this.#isPromising(each))
        .sort((a, b) => turnOf(a) - turnOf(b) || a.score.cost + hopeOf(a) - b.score.cost - hopeOf(b));
      if (!chain) return;
      this.#unfinished.splice(this.#unfinished.indexOf(chain), 1);
      turns.set(chain.steps[0].move, turnOf(chain) + 1);
      yield* this.#extend(chain, chain.score.looseEnds[0].id);
    }
  }

  #isPromising(chain: Chain): boolean {
    if (this.#task.effort.wants === 'any') return this.#best.size === 0;
    const rival = this.#task.effort.wants === 'each' ? this.#best.get(chain.steps[0].move) : this.found.at(0);
    return !rival || hopeOf(chain) < rival.score.cost;
  }

  *#extend(parent: Stem, id: string): Generator<void> {
    const { trials, effort, present } = this.#task;
    const [rounds, severity] = trials.look(
      parent.prospect,
      () => [candidatesFor(this.#task, id), present.open.get(id)?.conflict.severity] as const,
    );
    yield;
    const oneWillDo = effort.wants !== 'each' || parent.steps.length > 0;
    let clean = false;
    for (const round of rounds) {
      for (const candidate of round) {
        if (clean && oneWillDo && candidate.move.lastResort) continue;
        const moved = extended(this.#task, this.#id, parent, id, candidate);
        const chain = moved && (yield* this.#withDrivers(moved));
        if (chain) this.#keep(chain);
        clean ||= chain !== undefined && isClean(chain, effort);
        yield;
        if (clean && effort.wants === 'any' && severity === 'critical') return;
      }
      if (clean && oneWillDo) return;
    }
  }

  /** A move that strands drivers is judged once they are seen to, or a short turn would always look worse than it is. */
  *#withDrivers(chain: Chain, left = STRANDED_DRIVERS): Generator<void, Chain> {
    const [first] = chain.score.looseEnds.filter(({ severity }) => severity === 'critical');
    if (left === 0 || first?.kind !== 'crew-connection' || first.shortfall !== undefined) return chain;
    const { trials, effort, moves } = this.#task;
    const task = {
      ...this.#task,
      moves: moves.filter((move) => move.ofDrivers),
      effort: { ...effort, options: 1 },
    };
    yield;
    for (const candidate of trials.look(chain.prospect, () => candidatesFor(task, first.id).flat())) {
      const longer = extended(this.#task, this.#id, chain, first.id, candidate);
      if (longer && longer.score.cost < chain.score.cost) return yield* this.#withDrivers(longer, left - 1);
      yield;
    }
    return chain;
  }

  #keep(chain: Chain): void {
    const { steps, score } = chain;
    const { move } = steps[0];
    const length = steps.filter((step, index) => index === 0 || !step.move.ofDrivers).length;
    const rival = this.#best.get(move);
    if (score.sound && (!rival || ranked([rival, chain])[0] === chain)) this.#best.set(move, chain);
    if (score.looseEnds.length > 0 && length < this.#task.effort.longestChain) this.#unfinished.push(chain);
  }
}

/** Each move's first option for a conflict, then each move's second, and so on. */
export function candidatesFor({ present, moves, effort }: Task, id: string): Candidate[][] {
  const open = present.open.get(id);
  if (!open) return [];
  const scene = sceneOf(present, open);
  const rounds: Candidate[][] = [];
  const seen = new Set<string>();
  for (const move of moves) {
    let round = 0;
    for (const option of move.options(scene)) {
      const orders = JSON.stringify(option.orders);
      if (seen.has(orders)) continue;
      seen.add(orders);
      rounds[round] = [...(rounds[round] ?? []), { move, option }];
      if (++round === effort.options) break;
    }
  }
  return rounds;
}

function undoesOwnRun({ events }: Prospect, order: Order): boolean {
  return (
    order.type === 'trip.cancelled' &&
    events.some((event) => event.type === 'trip.set' && event.trip === order.trip)
  );
}

/** A chain for the conflict `asked`, with one more move, which is for the conflict `id`. */
export function extended(
  task: Task,
  asked: string,
  stem: Stem,
  id: string,
  { move, option }: Candidate,
): Chain | undefined {
  if (option.orders.some((order) => undoesOwnRun(stem.prospect, order))) return undefined;
  const { present, trials, cause } = task;
  const at = present.say.iso(present.now);
  const events = option.orders.map((order) => ({ at, ...order, cause }) as Event);
  const tried = trials.attempt(stem.prospect, events);
  if (!tried) return undefined;
  const { prospect, shifts, figures } = tried;
  const eases =
    shifts.some(({ after }) => after?.id === id && after.kind === 'unfit-unit') &&
    trials.look(prospect, () => {
      const open = present.open.get(id);
      return open !== undefined && sceneOf(present, open).troubles.length === 0;
    });
  const steps = [...stem.steps, { move, option, shifts, figures, eased: eases ? id : undefined }];
  return { prospect, steps, score: scoreOf(steps, { ids: new Set([asked]), cause }) };
}
