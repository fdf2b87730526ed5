import type { Conflict } from '../conflict.ts';
import { tryEvents } from '../desk/trial.ts';
import type { Fix } from '../desk/types.ts';
import type { Engine } from '../engine.ts';
import type { Language } from '../language.ts';
import { type Seconds, writtenOffset } from '../time.ts';
import { type Chain, Chains, type Effort, type Task } from './chains.ts';
import { sumOf } from './figures.ts';
import { whyNone } from './impasse.ts';
import type { Move, Present } from './move.ts';
import { MOVES } from './moves/index.ts';
import { Routes } from './routes.ts';
import { type Asked, byDueTime, netShifts, ranked, scoreOf } from './score.ts';
import { sentenceOf, summaryOf } from './summary.ts';
import { type Prospect, Trials } from './trials.ts';

const THOROUGH: Effort = { options: 6, longestChain: 4, extensions: 20, wants: 'each' };
const OPENINGS: Effort = { options: 3, longestChain: 3, extensions: 5, wants: 'each' };
const BRISK: Effort = { options: 3, longestChain: 3, extensions: 4, wants: 'best' };
const HASTY: Effort = { options: 3, longestChain: 3, extensions: 3, wants: 'any' };
const MOST_TRIALS = 600;
const MOST_FIXES = 5;
/** A fix of more moves than this is too much for one decision, and the rest of its incident is left for the next. */
const MOST_STEPS = 80;

export interface Question {
  /** One conflict, or those of one incident. */
  readonly conflicts: readonly Conflict[];
  readonly now: Seconds;
  /** As `Engine.submit` takes it. */
  readonly wall: Seconds;
  readonly language: Language;
  /** The ids of the events start with this, so it must never be used again. */
  readonly name: string;
  readonly moves?: readonly Move[];
  readonly trials?: number;
}

/**
 * Looks for fixes. Its generators yield often, and hold no transaction open when they do, so the grid may
 * change in between. `run` may be left at any point, and `offers` then gives the best so far.
 */
export class Search {
  readonly #engine: Engine;
  readonly #question: Question;
  readonly #asked: Asked;
  readonly #task: Task;
  /** Each gives the chains of one line of search, as far as it has come. */
  readonly #lines: (() => readonly Chain[])[] = [];
  #ended = false;

  constructor(engine: Engine, question: Question) {
    this.#engine = engine;
    this.#question = question;
    this.#task = taskFor(engine, question);
    this.#asked = { ids: new Set(question.conflicts.map(({ id }) => id)), cause: this.#task.cause };
  }

  /** The sound chains so far, best first. */
  get chains(): Chain[] {
    const chains = this.#lines.flatMap((line) => line());
    const scored = chains.map((chain) => ({ ...chain, score: scoreOf(chain.steps, this.#asked) }));
    return ranked(scored.filter(({ score }) => score.sound));
  }

  get trials(): number {
    return this.#task.trials.count;
  }

  *run(): Generator<void> {
    for (const _ of this.#explore()) {
      if (this.trials >= (this.#question.trials ?? MOST_TRIALS)) return;
      yield;
    }
    this.#ended = true;
  }

  /** For a search that has offered nothing. */
  whyNone(): string {
    const progress = { found: this.chains.length, trials: this.trials, ended: this.#ended };
    const { present } = this.#task;
    return present.say.text(whyNone(present, this.#asked.ids, progress));
  }

  /** Best first, each with another leading move. Each is tried once more, on the railway as it is now. */
  *offers(): Generator<Fix | undefined> {
    const leads = new Set<Move>();
    for (const chain of this.chains) {
      const lead = this.#asked.ids.size > 1 ? mainMove(chain) : chain.steps[0].move;
      if (leads.has(lead) || leads.size === MOST_FIXES) continue;
      const fix = this.#finish(chain, `${this.#question.name}-${leads.size + 1}`);
      if (fix) leads.add(lead);
      yield fix;
    }
  }

  *#explore(): Generator<void> {
    const conflicts = this.#question.conflicts.toSorted(byDueTime);
    const start: Chain = { prospect: { events: [] }, steps: [], score: scoreOf([], this.#asked) };
    if (this.#asked.ids.size === 1) return yield* this.#open(conflicts[0], THOROUGH);

    // A quick answer comes first. Other answers each start with, and keep to, another move for its first conflict.
    const quick = yield* this.#workThrough(start, HASTY);
    yield* this.#workThrough(quick, BRISK);
    const helped = netShifts(quick.steps.slice(0, 1));
    yield* this.#open(conflicts.find(({ id }) => helped.has(id)) ?? conflicts[0], OPENINGS);
    const openings = this.#lines[this.#lines.length - 1]();
    yield* this.#workThrough(start, BRISK);
    for (const opening of openings) yield* this.#workThrough(opening, BRISK, opening.steps[0].move);
  }

  #open({ id }: Conflict, effort: Effort): Generator<void> {
    const chains = new Chains({ ...this.#task, effort }, id);
    this.#lines.push(() => chains.found);
    return chains.search({ events: [] });
  }

  /** Goes through the incident in order of time, and takes the best chain for each conflict that is still open. */
  *#workThrough(start: Chain, effort: Effort, favourite?: Move): Generator<void, Chain> {
    let whole = start;
    this.#lines.push(() => [whole]);
    const passed = new Set<string>();
    while (whole.steps.length < MOST_STEPS) {
      const conflict = this.#stillOpen(whole, effort).find(({ id }) => !passed.has(id));
      if (!conflict) break;
      passed.add(conflict.id);
      const task = { ...this.#task, effort };
      const chain =
        (favourite && (yield* bestFor({ ...task, moves: [favourite] }, conflict, whole.prospect))) ??
        (yield* bestFor(task, conflict, whole.prospect));
      if (!chain) continue;
      const steps = [...whole.steps, ...chain.steps];
      const score = scoreOf(steps, this.#asked);
      // What was only opened on the way is not worth more than it costs to close.
      const pays = this.#asked.ids.has(conflict.id) || score.cost < whole.score.cost;
      if (score.sound && pays) whole = { prospect: chain.prospect, steps, score };
    }
    return whole;
  }

  #stillOpen({ steps, score }: Chain, { wants }: Effort): Conflict[] {
    const shifts = netShifts(steps);
    const untouched = this.#question.conflicts.filter(({ id }) => !shifts.has(id));
    const pressing = score.looseEnds.filter(
      ({ id, severity }) =>
        this.#asked.ids.has(id) || severity === 'critical' || (severity === 'major' && wants !== 'any'),
    );
    return [...untouched, ...pressing].sort(byDueTime);
  }

  /** Undefined if the railway has changed so that the chain is no fix any more. */
  #finish({ prospect, steps }: Chain, name: string): Fix | undefined {
    const { open, say } = this.#task.present;
    const trial = tryEvents(this.#engine, prospect.events, this.#question.wall, name);
    const { events, opened, updated, closed } = trial;
    const shifts = [
      ...[...opened, ...updated].map((after) => ({ before: open.get(after.id)?.conflict, after })),
      ...closed.map((before) => ({ before, after: undefined })),
    ];
    if (trial.rejected.length > 0 || !scoreOf(steps, this.#asked, shifts).sound) return undefined;

    const gone = new Set(closed.map(({ id }) => id));
    const remaining = [...this.#asked.ids].filter((id) => open.get(id) && !gone.has(id)).length;
    const { cancelledKm, emptyKm, delayMinutes } = sumOf(steps.map(({ figures }) => figures));
    return {
      summary: summaryOf(say, steps, remaining, this.#asked.ids.size),
      steps: steps.map(({ option }) => sentenceOf(say, option.sentence)),
      remaining,
      cancelledKm: rounded(cancelledKm),
      emptyKm: rounded(emptyKm),
      delayMinutes: rounded(delayMinutes),
      events,
      opened,
      updated,
      closed,
    };
  }
}

export function taskFor(engine: Engine, { conflicts, now, wall, language, moves = MOVES }: Question): Task {
  const { railway } = engine;
  const [{ dueAt, cause }] = conflicts;
  const say = engine.words(writtenOffset(dueAt), language);
  const present: Present = {
    railway,
    open: engine.conflicts.open,
    now,
    say,
    routes: new Routes(railway, now),
  };
  return { present, trials: new Trials(engine, present, wall), moves, effort: THOROUGH, cause };
}

function* bestFor(task: Task, { id }: Conflict, prospect: Prospect): Generator<void, Chain | undefined> {
  const chains = new Chains(task, id);
  yield* chains.search(prospect);
  return chains.found.at(0);
}

const rounded = (figure: number): number => Math.round(figure * 10) / 10 || 0;

/** The move that a chain makes most often; of several, the first. */
function mainMove({ steps }: Chain): Move {
  const uses = (move: Move): number => steps.filter((step) => step.move === move).length;
  return steps.map(({ move }) => move).reduce((most, move) => (uses(move) > uses(most) ? move : most));
}
