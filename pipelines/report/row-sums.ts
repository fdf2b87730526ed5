import type { ReportRow } from './report.ts';

/** Adds up the rows that have the same names in their first columns. */
export class RowSums {
  readonly #names: number;
  readonly #rows = new Map<string, ReportRow>();

  constructor(names: number) {
    this.#names = names;
  }

  add(rows: readonly ReportRow[]): void {
    for (const row of rows) {
      // No name holds a control character. These two put the keys in order of their names, with none last.
      const key = row
        .slice(0, this.#names)
        .map((name) => name ?? '\uFFFF\u0001')
        .join('\0');
      const sums = this.#rows.get(key);
      this.#rows.set(
        key,
        sums?.map((sum, index) => (typeof sum === 'number' ? sum + (row[index] as number) : sum)) ?? row,
      );
    }
  }

  inOrder(): ReportRow[] {
    return [...this.#rows.keys()].sort().map((key) => this.#rows.get(key) as ReportRow);
  }
}
