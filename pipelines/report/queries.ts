// The aggregation, as DuckDB SQL. `records` is what to put after FROM for some records of one day and kind.
// Every figure is a count or a sum, so that the answers for parts of a day add up.
// Seconds are rounded before they are added, since a sum of fractions varies with the order of its terms.

import { MINUTE } from '../../domain/time.ts';
import type { RecordKind } from '../archive/record.ts';
import { FACETS, type Facet, RESOLVE_MINUTES, type Section } from './report.ts';

export type Query = (records: string) => string;

const columnOf = (facet: Facet): string => (facet === 'kind' ? 'type' : facet);
const where = (condition: string): string => `coalesce(count_if(${condition}), 0)`;
const withStatus = (...all: string[]): string[] => all.map((status) => where(`status = '${status}'`));

const COLUMNS = FACETS.map(columnOf);

/** An event that waited has a second record, so the last of these is no part of the number of events. */
const NOT_APPLIED = withStatus('superseded', 'rejected', 'waiting');

/** A conflict has no duration if it opened before the clock was set, and a wrong one if that was set back. */
const IS_TIMED = "status = 'resolved' AND seconds >= 0";

function byEachFacet(figures: string, records: string): string {
  const names = FACETS.map((facet) => `WHEN grouping(${columnOf(facet)}) = 0 THEN '${facet}'`);
  return `SELECT CASE ${names.join(' ')} END, coalesce(${COLUMNS}), ${figures}
    FROM ${records} GROUP BY GROUPING SETS (${COLUMNS})`;
}

/** By the kind of record that they read. Each gives the columns of its section. */
export const QUERIES: Partial<Record<RecordKind, Partial<Record<Section, Query>>>> = {
  event: {
    // A bare count by one column works on Parquet's dictionaries, so it takes all as applied, and then mends the few.
    events: (records) => `SELECT facet, name, sum(applied), sum(superseded), sum(rejected), sum(waited) FROM (
        ${byEachFacet('count(*), 0, 0, 0', records)} UNION ALL
        ${byEachFacet(`-count(*), ${NOT_APPLIED}`, `${records} WHERE status <> 'applied'`)}
      ) counts (facet, name, applied, superseded, rejected, waited) GROUP BY ALL`,
    defects: (records) => `SELECT unit_type, count(*) FROM ${records}
      WHERE type = 'defect.reported' AND status = 'applied' GROUP BY ALL`,
  },
  decision: {
    decisions: (records) =>
      `SELECT ${COLUMNS}, ${withStatus('applied')}, ${NOT_APPLIED} FROM ${records} GROUP BY ALL`,
  },
  arrival: {
    punctuality: (records) => `SELECT line, station, count(*),
      ${[3, 5].map((minutes) => where(`seconds < ${minutes * MINUTE}`))}, sum(round(greatest(seconds, 0))::BIGINT)
      FROM ${records} GROUP BY ALL`,
  },
  change: {
    conflicts: (records) => `SELECT ${COLUMNS}, ${withStatus('opened', 'resolved', 'overtaken')},
      ${where(IS_TIMED)}, sum(if(${IS_TIMED}, round(seconds)::BIGINT, 0)),
      ${RESOLVE_MINUTES.map((minutes) => where(`${IS_TIMED} AND seconds < ${minutes * MINUTE}`))}
      FROM ${records} WHERE status <> 'updated' GROUP BY ALL`,
  },
};

/** For each minute, the commits that stand and those that do not. */
export function commitsSql(records: string, stands: string): string {
  return `SELECT epoch_ms(time) // 60000 * 60, ${where(stands)}, ${where(`NOT (${stands})`)}
    FROM ${records} WHERE more IS NULL GROUP BY ALL`;
}
