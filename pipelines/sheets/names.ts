import { Refusal } from '../../domain/refusal.ts';
import type { Cell } from './quantities.ts';
import { readId } from './row.ts';

/** Without what spreadsheets and typists change: letter case and leading zeros. */
const loosely = (name: string): string => name.toLowerCase().replace(/^0+(?=\d)/, '');

/** The ids of one sort of thing, and the other names by which a sheet may mean them. */
export class Names {
  readonly #sort: string;
  readonly #ids = new Set<string>();
  readonly #meanings = new Map<string, Set<string>>();

  /** `sort` completes "is not …". */
  constructor(sort: string) {
    this.#sort = sort;
  }

  get size(): number {
    return this.#ids.size;
  }

  add(id: string, alias?: string | null): void {
    this.#ids.add(id);
    for (const name of alias ? [id, alias] : [id])
      this.#meanings.getOrInsert(loosely(name), new Set()).add(id);
  }

  all(name: string): string[] {
    return this.#ids.has(name) ? [name] : [...(this.#meanings.get(loosely(name)) ?? [])];
  }

  find(name: string): string | undefined {
    const ids = this.all(name);
    if (ids.length > 1) throw new Refusal(`may be ${ids.slice(0, 4).join(' or ')}; name one by its id`);
    return ids[0];
  }

  /** Reads a cell that must name one of them. */
  readonly known = (cell: Cell): string => {
    const id = this.find(readId(cell));
    if (id === undefined) throw new Refusal(`is not ${this.#sort}`);
    return id;
  };

  /** Reads a cell that names one of them, or a new one. */
  readonly any = (cell: Cell): string => {
    const id = this.find(readId(cell)) ?? readId(cell);
    this.add(id);
    return id;
  };

  /** Where nothing at all is defined, there is nothing to misspell. */
  reader(): (cell: Cell) => string {
    return this.size > 0 ? this.known : this.any;
  }
}
