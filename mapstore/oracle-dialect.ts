import { type Dialect, deleteByKey, type Row, type Statement, slices } from './database.ts';
import { type ColumnType, MAX_NAME_BYTES, type Table } from './tables.ts';

const DATE = `'YYYY-MM-DD'`;
const TIME = `'YYYY-MM-DD"T"HH24:MI:SS"Z"'`;

/** The name is taken, and the columns are indexed already. */
const ALREADY_THERE = '-955, -1408';

const VALUES: Partial<Record<ColumnType, string>> = {
  date: `TO_DATE(?, ${DATE})`,
  time: `FROM_TZ(TO_TIMESTAMP(?, ${TIME}), '+00:00')`,
};

const inSlices = (sql: string, rows: readonly Row[]): Statement[] =>
  slices(rows).map((slice) => ({ sql, rows: slice }));

const insert = ({ name, columns, types }: Table, rows: readonly Row[]): Statement[] =>
  inSlices(`INSERT INTO ${name} (${columns}) VALUES (${types.map((type) => VALUES[type] ?? '?')})`, rows);

const remove = (table: Table, keys: readonly Row[]): Statement[] => inSlices(deleteByKey(table), keys);

/** For Oracle Database 19c, with its default limit on the size of strings. */
export const ORACLE: Dialect = {
  types: {
    word: 'VARCHAR2(255 BYTE)',
    name: `VARCHAR2(${MAX_NAME_BYTES} BYTE)`,
    integer: 'NUMBER(19)',
    real: 'NUMBER',
    date: 'DATE',
    time: 'TIMESTAMP(0) WITH TIME ZONE',
    text: 'CLOB',
    bytes: 'BLOB',
  },
  now: `(1000 * ROUND(86400 * (CAST(SYS_EXTRACT_UTC(SYSTIMESTAMP) AS DATE) - DATE '1970-01-01'))
    + TO_NUMBER(TO_CHAR(SYSTIMESTAMP, 'FF3')))`,
  findTable: (name) => `SELECT 1 FROM user_tables WHERE table_name = UPPER('${name}')`,
  create: (sql) => `BEGIN EXECUTE IMMEDIATE '${sql.replaceAll("'", "''")}';
    EXCEPTION WHEN OTHERS THEN IF SQLCODE NOT IN (${ALREADY_THERE}) THEN RAISE; END IF; END;`,
  insert,
  // MERGE takes a long value only as a LOB, which costs two round trips a row. A plain INSERT takes it as it is.
  upsert(table, rows) {
    const keys = rows.map((row) => row.slice(0, table.keys.length));
    return [...remove(table, keys), ...insert(table, rows)];
  },
  remove,
  select(column, type) {
    if (type === 'time') return `TO_CHAR(SYS_EXTRACT_UTC(${column}), ${TIME})`;
    return type === 'date' ? `TO_CHAR(${column}, ${DATE})` : column;
  },
  limit: (rows) => `FETCH FIRST ${rows} ROWS ONLY`,
};
