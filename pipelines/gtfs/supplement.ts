import { Refusal } from '../../domain/refusal.ts';
import type { Row } from './row.ts';

/** The files that TODS can supplement, with the columns that tell their rows apart. */
export const PRIMARY_KEYS: Readonly<Record<string, readonly string[] | undefined>> = {
  'routes.txt': ['route_id'],
  'trips.txt': ['trip_id'],
  'stops.txt': ['stop_id'],
  'stop_times.txt': ['trip_id', 'stop_sequence'],
  'calendar.txt': ['service_id'],
  'calendar_dates.txt': ['service_id', 'date'],
};

/** The rows of a TODS supplement, each of which changes, deletes or adds a row of its GTFS file. */
export class Supplement {
  readonly #key: readonly string[];
  readonly #rows = new Map<string, Row>();
  readonly #used = new Set<Row>();

  constructor(key: readonly string[]) {
    this.#key = key;
  }

  add(row: Row): void {
    row.id(this.#key[0]);
    if (!['', '0', '1'].includes(row.text('tods_delete'))) row.refuse('tods_delete', '1 or blank');
    if (deletes(row)) for (const column of this.#key) row.id(column);
    // The standard's own example lists calls in order, without a sequence. Such rows can only add.
    const key = this.#key.every((column) => row.text(column)) ? this.#keyOf(row) : `\n${row.line}`;
    const twin = this.#rows.get(key);
    if (twin) throw new Refusal(`has the same ${this.#key.join(' and ')} as line ${twin.line}`);
    this.#rows.set(key, row);
  }

  /** A row of the GTFS file as it is meant, or nothing if it is deleted. */
  amend(row: Row): Row | undefined {
    const change = this.#rows.get(this.#keyOf(row));
    if (!change) return row;
    this.#used.add(change);
    return deletes(change) ? undefined : change.over(row);
  }

  /** To be asked when the whole GTFS file has been amended. */
  additions(): Row[] {
    return [...this.#rows.values()].filter((row) => !this.#used.has(row) && !deletes(row));
  }

  deletes(id: string): boolean {
    const row = this.#rows.get(id);
    return row !== undefined && deletes(row);
  }

  #keyOf(row: Row): string {
    const part = (column: string): unknown => {
      const text = row.text(column);
      if (column === 'stop_sequence') return Number(text);
      return column === 'date' ? text.replaceAll('-', '') : text;
    };
    return this.#key.map(part).join('\n');
  }
}

const deletes = (row: Row): boolean => row.text('tods_delete') === '1';
