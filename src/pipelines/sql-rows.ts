import { toIso } from '../../domain/time.ts';
import type { Row, SqlValue } from '../../mapstore/database.ts';
import { toName } from '../../mapstore/names.ts';
import { type ColumnType, MAX_NAME_BYTES, type Table } from '../../mapstore/tables.ts';
import type { Writing } from '../../pipelines/stages/index.ts';

const MAX_KEY_BYTES = 255;

/** The last for each key. */
export function rowsOf(
  records: readonly object[],
  { keys, columns, types }: Table,
  setAside: Writing['setAside'],
): Row[] {
  const rows = new Map<string, Row>();
  for (const record of records) {
    const fields: Record<string, unknown> = Object(record);
    const missing = columns.find((column) => !(column in fields));
    if (missing) {
      setAside({ record, reason: `it has no field ${missing}; for an empty cell give null` });
      continue;
    }
    const row = columns.map((column, index) => cellOf(fields[column], types[index]));
    const unfit = row.findIndex(
      (cell, index) => cell === undefined || (cell === null && index < keys.length),
    );
    if (unfit < 0) rows.set(JSON.stringify(row.slice(0, keys.length)), row as Row);
    else setAside({ record, reason: `its ${columns[unfit]} must be ${EXPECTED[types[unfit]]}` });
  }
  return [...rows.values()];
}

const EXPECTED: Partial<Record<ColumnType, string>> = {
  word: `text of up to ${MAX_KEY_BYTES} bytes`,
  name: `text of up to ${MAX_NAME_BYTES} bytes`,
  integer: 'a whole number',
  real: 'a number',
  time: 'a time in seconds since 1970',
};

/** Undefined if the value does not fit. */
function cellOf(value: unknown, type: ColumnType): SqlValue | undefined {
  if (value == null) return null;
  if (type === 'word' || type === 'name') {
    const text = typeof value === 'object' ? undefined : toName(String(value));
    return text && Buffer.byteLength(text) <= (type === 'word' ? MAX_KEY_BYTES : MAX_NAME_BYTES)
      ? text
      : undefined;
  }
  if (typeof value !== 'number' || !Number.isFinite(value)) return undefined;
  if (type === 'time') return value >= 0 && value < 3e10 ? toIso(Math.floor(value)) : undefined;
  return type === 'real' || Number.isSafeInteger(value) ? value : undefined;
}
