// Parquet keeps each distinct value of a column once, and DuckDB groups by one such column without reading any text.
// So all that records are counted by is also kept as one column, `facets`.

const COLUMNS = ['status', 'type', 'line', 'station', 'unit_type', 'cause', 'reason'];

/** Only a rejected event can name something with a control character. No name is empty. */
const SEPARATOR = 'chr(31)';

/** There are as many reasons as records, so a `?` stands for any. */
const PARTS = COLUMNS.map((column) =>
  column === 'reason' ? "if(reason IS NULL, '', '?')" : `coalesce(replace(${column}, ${SEPARATOR}, ' '), '')`,
);

/** A query's records, with that column. */
export function withFacets(query: string): string {
  return `SELECT *, concat_ws(${SEPARATOR}, ${PARTS}) AS facets FROM (${query})`;
}

/** What to put after FROM for a row of figures, such as `count(*) AS n`, with each combination of those columns. */
export function byFacets(records: string, figures: readonly string[]): string {
  const names = COLUMNS.map((column, index) => `nullif(names[${index + 1}], '') AS ${column}`);
  return `(SELECT ${names}, * EXCLUDE (names)
    FROM (SELECT string_split(facets, ${SEPARATOR}) AS names, ${figures} FROM ${records} GROUP BY facets))`;
}
