import type { Proposal } from '../../grid/grid.ts';
import type { Change, GridMap } from '../../grid/map.ts';
import type { Conflict } from '../conflict.ts';
import type { Engine } from '../engine.ts';
import type { Event } from '../events/schemas.ts';
import type { Seconds } from '../time.ts';
import { isCheat } from './cheats.ts';
import { type Figures, figuresOf } from './figures.ts';
import type { Present } from './move.ts';

/** A conflict before and after; undefined where it is not open. */
export interface Shift {
  readonly before: Conflict | undefined;
  readonly after: Conflict | undefined;
}

/** By key: a map's first and last value in some writes. */
export type Written = <Value>(map: GridMap<Value>) => Map<string, Pick<Change<Value>, 'before' | 'after'>>;

/** The railway as it would be after some events. */
export interface Prospect {
  readonly events: readonly Event[];
  /** Their writes, which serve in place of the engine for as long as nothing is committed. */
  known?: Proposal<unknown>;
}

export interface Tried {
  readonly prospect: Prospect;
  readonly shifts: readonly Shift[];
  readonly figures: Figures;
}

/** Tries events with the engine itself. Every method leaves the grid as it was. */
export class Trials {
  count = 0;
  readonly #engine: Engine;
  readonly #present: Present;
  readonly #wall: Seconds;

  constructor(engine: Engine, present: Present, wall: Seconds) {
    this.#engine = engine;
    this.#present = present;
    this.#wall = wall;
  }

  look<Seen>(prospect: Prospect, see: () => Seen): Seen {
    return this.#propose(prospect, see).result;
  }

  /** What more events would do. Undefined if the engine refuses one, or they only hide a conflict. */
  attempt(prospect: Prospect, events: readonly Event[]): Tried | undefined {
    const { grid, railway, conflicts } = this.#engine;
    this.count++;
    const known = this.#propose(prospect, () => {
      const mark = grid.writes.length;
      if (!this.#submit(events)) return undefined;
      const written = writtenIn(grid.writes.slice(mark));
      if (isCheat(railway, conflicts, written)) return undefined;
      const shifts = Array.from(written(conflicts.open).values(), ({ before, after }) => ({
        before: before?.conflict,
        after: after?.conflict,
      }));
      return { shifts, figures: figuresOf(this.#present, written) };
    });
    return known.result && { ...known.result, prospect: { events: [...prospect.events, ...events], known } };
  }

  #propose<Result>(prospect: Prospect, work: () => Result): Proposal<Result> {
    const { grid } = this.#engine;
    if (prospect.events.length > 0 && prospect.known?.basis !== grid.propose(() => {}).basis) {
      prospect.known = grid.propose(() => this.#submit(prospect.events));
    }
    return grid.propose(() => {
      for (const { map, key, after } of prospect.known?.changes ?? []) map.set(key, after);
      return work();
    });
  }

  #submit(events: readonly Event[]): boolean {
    const arrivals = events.map((event) => ({ event }));
    const { outcomes } = this.#engine.submit(arrivals, this.#wall);
    return outcomes.every(({ status }) => status === 'applied');
  }
}

function writtenIn(writes: readonly Change[]): Written {
  return <Value>(wanted: GridMap<Value>) => {
    const changes = new Map<string, Pick<Change<Value>, 'before' | 'after'>>();
    for (const { map, key, before, after } of writes as readonly Change<Value>[]) {
      if (map === wanted)
        changes.set(key, { before: changes.has(key) ? changes.get(key)?.before : before, after });
    }
    return changes;
  };
}
