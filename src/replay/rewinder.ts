import type { ChangeSet, Grid } from '../../grid/grid.ts';
import type { GridMap } from '../../grid/map.ts';

interface Mark<Note> {
  readonly note: Note;
  /** What each key that has changed since was then. */
  readonly was: Map<GridMap<unknown>, Map<string, unknown>>;
}

/** Takes a grid back to its last few marks. */
export class Rewinder<Note> {
  readonly #grid: Grid;
  readonly #most: number;
  readonly #marks: Mark<Note>[] = [];
  #stopListening: (() => void) | undefined;

  constructor(grid: Grid, most: number) {
    this.#grid = grid;
    this.#most = most;
  }

  mark(note: Note): void {
    if (this.#marks.push({ note, was: new Map() }) > this.#most) this.#marks.shift();
    this.#stopListening ??= this.#grid.onCommit((changes) => this.#note(changes));
  }

  /** Goes back to the last mark that is `wanted`, and gives its note. If there is none, nothing changes. */
  rewind(wanted: (note: Note) => boolean): Note | undefined {
    const index = this.#marks.findLastIndex(({ note }) => wanted(note));
    if (index < 0) return undefined;
    const undone = this.#marks.splice(index);
    this.#stopListening?.();
    this.#stopListening = undefined;
    this.#grid.transact(() => {
      for (const { was } of undone.toReversed())
        for (const [map, values] of was) for (const [key, value] of values) map.set(key, value);
    });
    this.mark(undone[0].note);
    return undone[0].note;
  }

  /** Until the next mark, commits cost nothing extra. */
  forget(): void {
    this.#marks.length = 0;
    this.#stopListening?.();
    this.#stopListening = undefined;
  }

  #note(changes: ChangeSet): void {
    const { was } = this.#marks.at(-1) as Mark<Note>;
    for (const { map, key, before } of changes)
      was.getOrInsertComputed(map, () => new Map()).getOrInsert(key, before);
  }
}
