import { isDeepStrictEqual } from 'node:util';
import type { Conflict, ConflictChange } from '../../domain/conflict.ts';
import { Engine } from '../../domain/engine.ts';
import { countedBy, type Entry, type Step, takeStep } from '../../domain/journal.ts';
import type { Rule } from '../../domain/rules/rule.ts';
import type { Settings } from '../../domain/settings.ts';
import { MINUTE, type Seconds } from '../../domain/time.ts';
import { unpackValue } from '../../mapstore/batch-statements.ts';
import type { StoredEntry } from '../../mapstore/history.ts';
import { Rewinder } from './rewinder.ts';
import type { Sources } from './sources.ts';
import type { Start } from './starts.ts';
import { type Counts, commitsAfter, countsAfter, followsOn, type Place } from './trail.ts';

const REWIND_MINUTES = 60;

/** What a replay is run with. */
export interface Terms {
  readonly rules: readonly Rule[];
  /** These win from the recorded settings. */
  readonly settings?: Partial<Settings>;
  /** Whether it keeps what it needs to go back an hour. */
  readonly rewinds?: boolean;
}

interface Position extends Place, Counts {
  /** How many steps it has taken of the commit after `batch`. */
  readonly taken: number;
  /** Whether a step has given other changes than were published. */
  readonly deviates: boolean;
}

/** What lies just ahead of a replay: a step at a later time, or after a gap. Undefined at the end of its stream. */
export type Ahead = { readonly time: Seconds; readonly isAfterGap: boolean } | undefined;

/** Hears of each step, once it is taken. */
export type Watcher = (
  time: Seconds,
  published: readonly ConflictChange[],
  replayed: readonly ConflictChange[],
) => void;

export function areSame(a: readonly ConflictChange[], b: readonly ConflictChange[]): boolean {
  return a.length === b.length && (a.length === 0 || JSON.stringify(a) === JSON.stringify(b));
}

/** An engine that takes the recorded steps again. */
export class Replay {
  engine: Engine;
  position: Position;
  /** The open conflicts, by what was published. */
  published: Map<string, Conflict>;
  readonly #terms: Terms;
  #rewinder: Rewinder<[Position, Map<string, Conflict>]>;
  #recorded: Settings;

  constructor(start: Start, entries: readonly StoredEntry[], terms: Terms) {
    this.#terms = terms;
    this.#recorded = start.settings;
    const engine = this.#newEngine();
    const maps = new Map(engine.durable.map((map) => [map.name, map]));
    engine.adopt(() => {
      for (const [name, key, value] of entries) {
        const map = maps.get(name);
        map?.set(key, unpackValue(map, value));
      }
    });
    const { stream, batch, time, seq } = start;
    this.engine = engine;
    this.position = { stream, batch, time, seq, counted: countedBy(engine), taken: 0, deviates: false };
    this.published = new Map(engine.conflicts.open.values().map(({ conflict }) => [conflict.id, conflict]));
    this.#rewinder = new Rewinder(engine.grid, REWIND_MINUTES);
    if (terms.settings && start.snapshot) engine.review();
  }

  /** Under other settings they are its own. */
  get conflicts(): Conflict[] {
    if (!this.#terms.settings) return [...this.published.values()];
    return this.engine.conflicts.open.values().map(({ conflict }) => conflict);
  }

  get followsWall(): boolean {
    return this.#recorded.clock === 'wall';
  }

  /** Takes each step up to a time, as far as the end of the stream `into`. */
  async advance(sources: Sources, time: Seconds, into: string, watch?: Watcher): Promise<Ahead> {
    for await (const { batch, journal } of commitsAfter(sources, this.position, into)) {
      const [preamble, ...entries] = journal;
      if (this.position.taken === 0 && !followsOn(this.position, preamble))
        return { time: entries[0].time, isAfterGap: true };
      for (const entry of entries.slice(this.position.taken)) {
        if (entry.time > time) return { time: entry.time, isAfterGap: false };
        if (this.#terms.rewinds) this.#markBefore(entry, time);
        this.#take(entry, this.position.taken === 0 ? preamble : this.position, watch);
      }
      this.position = { ...this.position, batch, taken: 0 };
    }
    return undefined;
  }

  /** Whether it now stands at or before that time. */
  rewindTo(time: Seconds): boolean {
    if (this.position.time <= time) return true;
    const note = this.#rewinder.rewind(([position]) => position.time <= time);
    if (note) [this.position, this.published] = [note[0], new Map(note[1])];
    return note !== undefined;
  }

  #markBefore({ time }: Entry, goal: Seconds): void {
    if (time < goal - REWIND_MINUTES * MINUTE) this.#rewinder.forget();
    else if (Math.ceil(time / MINUTE) > Math.ceil(this.position.time / MINUTE))
      this.#rewinder.mark([this.position, new Map(this.published)]);
  }

  #take(entry: Entry, before: Counts, watch: Watcher | undefined): void {
    if ('review' in entry && !isDeepStrictEqual(entry.review, this.#recorded)) this.#restart(entry.review);
    const { changes } = takeStep(this.engine, this.#terms.settings ? asItWent(entry) : entry);
    const published = entry.changes?.map(([change]) => change) ?? [];
    for (const { change, conflict } of published) {
      if (change === 'closed') this.published.delete(conflict.id);
      else this.published.set(conflict.id, conflict);
    }
    const { batch, time, taken, deviates } = this.position;
    this.position = {
      ...countsAfter(before, entry),
      batch,
      time: Math.max(time, entry.time),
      taken: taken + 1,
      deviates: deviates || (!this.#terms.settings && !areSame(published, changes)),
    };
    watch?.(this.position.time, published, changes);
  }

  #restart(settings: Settings): void {
    const old = this.engine;
    this.#recorded = settings;
    const engine = this.#newEngine();
    engine.adopt(() => {
      for (const [index, map] of old.durable.entries())
        for (const key of map.keys()) engine.durable[index].set(key, map.get(key));
    });
    this.engine = engine;
    this.#rewinder = new Rewinder(engine.grid, REWIND_MINUTES);
  }

  #newEngine(): Engine {
    const { rules, settings } = this.#terms;
    const recorded = this.#recorded;
    return new Engine({ ...recorded, ...settings, rules: { ...recorded.rules, ...settings?.rules } }, rules);
  }
}

/** A guarded decision rests on conflicts that other settings may not give. It was carried out, or not, all the same. */
function asItWent(entry: Entry): Step {
  if (!('arrivals' in entry) || !entry.together) return entry;
  const { wall, arrivals, outcomes } = entry;
  const isRefused = outcomes?.every(({ status }) => status === 'rejected');
  return isRefused ? { refusal: outcomes?.[0].reason ?? '', refused: arrivals } : { wall, arrivals };
}
