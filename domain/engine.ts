import { Grid } from '../grid/grid.ts';
import type { GridMap } from '../grid/map.ts';
import type { Conflict, ConflictChange, Report } from './conflict.ts';
import { type ConflictMaps, declareConflicts, type OpenConflict } from './conflict-maps.ts';
import { derive } from './derived/derive.ts';
import { Dirt, touch } from './derived/dirt.ts';
import { compareText } from './derived/rotations.ts';
import { Marks } from './desk/marks.ts';
import { Detector } from './detector.ts';
import type { Event } from './events/schemas.ts';
import { dropFactsBefore, dropWhere } from './expiry.ts';
import { endOfPlan } from './facts/maps.ts';
import { Intake } from './intake.ts';
import type { Pass } from './judge.ts';
import type { Language } from './language.ts';
import { declareRailway, type Railway } from './railway.ts';
import { type Arrival, conclude, type Outcome, type Round, type Tally } from './round.ts';
import { RULES } from './rules/index.ts';
import type { Finding, Rule } from './rules/rule.ts';
import { Words } from './rules/words.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';
import { DAY, HOUR, type Seconds, toSeconds, zoneOffsets } from './time.ts';
import { type Timetable, timetableOf } from './timetable.ts';
import { type Omission, uncheckedOf } from './unchecked.ts';

export interface Result {
  /** One for each arrival, and one for each waiting event that it released. */
  readonly outcomes: readonly Outcome[];
  readonly changes: readonly ConflictChange[];
}

/** How much longer than its days a plan's activation is remembered, for events that are added to it. */
const PLAN_MEMORY = 400 * DAY;

const FRESH: Tally = { now: 0, offset: 0, applied: 0, rejected: 0, held: 0, sweptAt: 0, clock: undefined };

/**
 * Turns events into conflicts. Each method that changes anything is one grid transaction, or part of the
 * caller's. It does no I/O and reads no clock.
 */
export class Engine {
  readonly grid = new Grid();
  readonly railway: Railway;
  readonly conflicts: ConflictMaps;
  readonly marks: Marks;
  readonly intake: Intake;
  readonly timetable: Timetable;
  /** The maps that cannot be derived. A store fills them through `adopt`. */
  readonly durable: readonly GridMap<unknown>[];
  readonly rules: readonly Rule[];
  readonly #zone: ((time: Seconds) => Seconds) | undefined;
  readonly #detector: Detector;
  readonly #state = this.grid.map<Tally>('engine')();
  #cleanDirt: Dirt | undefined;

  constructor(settings: Partial<Settings> = {}, rules: readonly Rule[] = RULES) {
    this.railway = declareRailway(this.grid, { ...DEFAULT_SETTINGS, ...settings });
    this.conflicts = declareConflicts(this.grid);
    this.marks = new Marks(this.grid, this.conflicts);
    this.intake = new Intake(this.grid, this.railway, this.marks);
    this.rules = rules;
    this.#zone = settings.timeZone === undefined ? undefined : zoneOffsets(settings.timeZone);
    this.#detector = new Detector(this.railway, this.conflicts, rules, (offset) => this.words(offset));

    const { facts } = this.railway;
    const { waiting, seen, plans } = this.intake;
    const { open, closed } = this.conflicts;
    this.durable = [
      ...Object.values(facts),
      waiting,
      seen,
      plans,
      open,
      closed,
      this.marks.conflicts,
      this.marks.incidents,
      this.#state,
    ] as GridMap<unknown>[];
    this.timetable = timetableOf(facts);
  }

  /** 0 until the clock has been set. */
  get now(): Seconds {
    return this.#tally.now;
  }

  get input(): Report['input'] {
    const { applied, rejected } = this.#tally;
    return { applied, rejected, waiting: this.intake.waiting.size };
  }

  /** Whether its facts are from a replay of days that the wall clock would drop at once. */
  isReplayOfThePast(wall: Seconds): boolean {
    const lastArrival = endOfPlan(this.railway.facts);
    return this.#tally.clock === 'events' && lastArrival < wall - this.railway.settings.retentionSeconds;
  }

  get #tally(): Tally {
    return this.#state.get('tally') ?? FRESH;
  }

  /** `submit` for events whose origin does not matter. */
  apply(events: Iterable<Event>): Result {
    return this.submit(Array.from(events, (event) => ({ event })));
  }

  /**
   * Applies events together, so that nothing that holds only between two of them becomes a conflict.
   * One that is refused, or that makes a rule throw, is undone alone. `wall` is the time of their receipt.
   */
  submit(arrivals: readonly Arrival[], wall: Seconds = this.now): Result {
    try {
      return this.#round(wall, true, (round) => {
        for (const arrival of arrivals) this.intake.take(arrival, round);
      });
    } catch (error) {
      if (arrivals.length < 2) return this.reject(arrivals, (error as Error).message);
      const half = arrivals.length >> 1;
      const [a, b] = this.grid.transact(() =>
        [arrivals.slice(0, half), arrivals.slice(half)].map((part) => this.submit(part, wall)),
      );
      return { outcomes: [...a.outcomes, ...b.outcomes], changes: [...a.changes, ...b.changes] };
    }
  }

  reject(arrivals: readonly Arrival[], reason: string): Result {
    return this.#round(0, false, (round) => {
      for (const arrival of arrivals) conclude(round, arrival, 'rejected', reason);
    });
  }

  /** Counts input that never became an event. */
  countRejected(count: number): void {
    this.#round(0, false, ({ tally }) => {
      tally.rejected += count;
    });
  }

  /** Moves the clock on, never back. */
  tick(now: Seconds, offset: Seconds = this.#tally.offset): Result {
    return this.#round(now, false, ({ tally }) => {
      tally.now = Math.max(tally.now, now);
      tally.offset = offset;
    });
  }

  /** Whether `tick(now)` or `sweep(wall)` has anything to do. */
  isDue(now: Seconds, wall: Seconds): boolean {
    const expiry = (this.intake.waiting.sorted('expiresAt').lowest() as Seconds | undefined) ?? Infinity;
    return this.#detector.nextReview() <= now || expiry <= wall || this.#tally.sweptAt + HOUR <= now;
  }

  /** Rejects the events that have waited too long and, once an hour, forgets what is long over. */
  sweep(wall: Seconds): Result {
    const { outcomes, changes } = this.#round(wall, false, (round) => {
      const { tally } = round;
      this.intake.expire(round);
      if (tally.now < tally.sweptAt + HOUR) return;
      tally.sweptAt = tally.now;
      const horizon = tally.now - this.railway.settings.retentionSeconds;
      const { closed } = this.conflicts;
      dropFactsBefore(this.railway, horizon);
      this.marks.forget(tally.now);
      dropWhere(this.intake.seen, ({ at }) => at < horizon);
      dropWhere(this.intake.plans, ({ at }) => at < horizon - PLAN_MEMORY);
      for (const key of closed.sorted('closedAt').keys(undefined, horizon)) closed.delete(key);
    });
    const byTime = changes.map((each) =>
      each.change === 'closed' ? { ...each, reason: 'overtaken' as const } : each,
    );
    return { outcomes, changes: byTime };
  }

  /**
   * Takes over what another engine wrote to its durable maps, and derives the rest. The conflicts stay as that one
   * had them, even if its settings differed.
   */
  adopt(write: () => void): void {
    this.grid.transact(() => {
      const { now } = this;
      const mark = this.grid.writes.length;
      write();
      this.#workOut(mark, now, { now: this.now, changes: undefined }, false);
    });
  }

  /** Holds the adopted conflicts against its own rules. Its changes are those that new settings or rules bring. */
  review(): Result {
    return this.grid.transact(() => {
      const changes: ConflictChange[] = [];
      this.#detector.reviewAll({ now: this.now, changes });
      this.marks.follow(changes, this.now);
      return { outcomes: [], changes };
    });
  }

  /** The conflicts come in order of their due time. */
  report(
    conflicts: readonly Pick<OpenConflict, 'conflict'>[] = this.conflicts.open.values(),
    now = this.now,
  ): Report {
    const planFindings = inOrder(this.conflicts.planFindings.values().flat());
    return {
      now: now === 0 ? null : this.iso(now),
      conflicts: inOrder(conflicts.map(({ conflict }) => conflict)),
      ...(planFindings.length > 0 && { planFindings }),
      unchecked: this.unchecked(now).map(({ kind, reason }) => ({ kind, reason: reason.en })),
      input: this.input,
    };
  }

  unchecked(now = this.now): Omission[] {
    return uncheckedOf(this.railway, this.conflicts, this.rules, now);
  }

  words(offset: Seconds = this.#tally.offset, language: Language = 'en'): Words {
    return new Words(this.railway.facts, this.#zone ?? (() => offset), language);
  }

  /** What an open conflict's rule finds when it is run again. */
  findingOf(open: OpenConflict): Finding | undefined {
    return this.#detector.findingOf(open);
  }

  /** A time in the network's zone or, without one, in the given offset. */
  iso(time: Seconds, offset: Seconds = this.#tally.offset): string {
    return this.words(offset).iso(time);
  }

  /** Changes the facts, then works out what that touched. */
  #round(wall: Seconds, strict: boolean, work: (round: Round) => void): Result {
    return this.grid.transact(() => {
      const mark = this.grid.writes.length;
      const { now, offset, applied, rejected, held, sweptAt } = this.#tally;
      const tally = { now, offset, applied, rejected, held, sweptAt, clock: this.railway.settings.clock };
      const round: Round = { tally, wall, outcomes: [] };
      work(round);

      const changes: ConflictChange[] = [];
      this.#workOut(mark, now, { now: tally.now, changes }, strict);
      this.marks.follow(changes, tally.now);
      this.#state.set('tally', tally);
      return { outcomes: round.outcomes, changes };
    });
  }

  /** Follows the writes from `mark` on, before which the clock stood at `then`. */
  #workOut(mark: number, then: Seconds, pass: Pass, strict: boolean): void {
    const { writes } = this.grid;
    // A round that fails leaves its dirt half done, and the next starts afresh.
    const dirt = this.#cleanDirt ?? new Dirt();
    this.#cleanDirt = undefined;
    for (let index = mark; index < writes.length; index++) touch(dirt, this.railway, writes[index]);
    derive(this.railway, dirt);
    this.#detector.detect(dirt, pass, strict);
    this.#cleanDirt = dirt;
    if (pass.now < then) this.#detector.reviewAll(pass);
  }
}

function inOrder(conflicts: readonly Conflict[]): Conflict[] {
  return conflicts
    .map((conflict) => ({ conflict, due: toSeconds(conflict.dueAt) }))
    .sort((a, b) => a.due - b.due || compareText(a.conflict.id, b.conflict.id))
    .map(({ conflict }) => conflict);
}
