import { Refusal } from '../../domain/refusal.ts';
import type { Column } from './columns.ts';
import { type DateOrder, type Moment, readDay, readMoment } from './moments.ts';
import type { Cell } from './quantities.ts';

export interface Header {
  readonly columns: ReadonlyMap<
    Column,
    { readonly index: number; readonly written: string; readonly measure?: string }
  >;
  readonly order?: DateOrder;
}

export type Reader<Value> = (cell: Cell, measure?: string) => Value;

const NOTHING = /^(|[-–—]|#?n\/a|n\.?v\.?t\.?|null)$/i;

/** One row of a sheet. A cell that cannot be read throws a {@link Refusal} that names its column. */
export class Row {
  /** Its file and row. */
  readonly place: string;
  readonly #header: Header;
  readonly #cells: readonly Cell[];

  constructor(place: string, header: Header, cells: readonly Cell[]) {
    this.place = place;
    this.#header = header;
    this.#cells = cells;
  }

  read<Value>(column: Column, reader: Reader<Value>): Value | undefined {
    const heading = this.#header.columns.get(column);
    const cell = (heading && this.#cells[heading.index]) ?? '';
    try {
      if (/^#(n\/[ab]|ref!|value!|waarde!|verw!|name\?|naam\?|div\/0!|#+)$/i.test(String(cell)))
        throw new Refusal("is a spreadsheet's error");
      return NOTHING.test(String(cell)) ? undefined : reader(cell, heading?.measure);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`${heading?.written} "${String(cell).slice(0, 60)}" ${error.message}`);
    }
  }

  need<Value>(column: Column, reader: Reader<Value>): Value {
    return this.read(column, reader) ?? this.lacks(column);
  }

  lacks(column: Column): never {
    throw new Refusal(`${this.#header.columns.get(column)?.written ?? column} is missing`);
  }

  /** With a date column, a row must fill it in: an empty cell may mean "as above" as well as "every day". */
  date(): string | undefined {
    return this.#header.columns.has('date')
      ? this.need('date', (cell) => readDay(cell, this.#header.order))
      : undefined;
  }

  moment(column: Column): Moment | undefined {
    return this.read(column, (cell) => readMoment(cell, this.#header.order));
  }
}

export function readId(cell: Cell): string {
  const id = String(cell);
  const [, decimals, exponent] = /^\d[.,](\d+)E\+(\d+)$/i.exec(id) ?? [];
  if (decimals?.length === Number(exponent)) return id[0] + decimals;
  if (decimals) throw new Refusal('has lost digits; format the column as text');
  return id.replace(/^(\d+)\.0$/, '$1');
}
