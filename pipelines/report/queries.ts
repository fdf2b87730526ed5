// The aggregation, as DuckDB SQL. `records` is what to put after FROM for the records of one day and kind.
// Seconds are rounded before they are added, since a sum of fractions varies with the order of its terms.

import { MINUTE } from '../../domain/time.ts';
import type { RecordKind } from '../archive/record.ts';
import { FACETS, type Facet, RESOLVE_MINUTES, type Section } from './report.ts';

const columnOf = (facet: Facet): string => (facet === 'kind' ? 'type' : facet);
const where = (condition: string): string => `count(*) FILTER (${condition})`;
const withStatus = (...all: string[]): string[] => all.map((status) => where(`status = '${status}'`));

const ALL_FACETS = FACETS.map(columnOf);

/** An event that waited has a second record, so only the first three add up to the number of events. */
const BY_OUTCOME = withStatus('applied', 'superseded', 'rejected', 'waiting');

/** A conflict has no duration if it opened before the clock was set, and a wrong one if that was set back. */
const IS_TIMED = "status = 'resolved' AND seconds >= 0";

/** By the kind of record that they read. Each gives the columns of its section. */
export const QUERIES: Partial<Record<RecordKind, Partial<Record<Section, (records: string) => string>>>> = {
  event: {
    events: (records) =>
      FACETS.map(
        (facet) => `SELECT '${facet}', ${columnOf(facet)}, ${BY_OUTCOME} FROM ${records} GROUP BY ALL`,
      ).join(' UNION ALL '),
    defects: (records) => `SELECT unit_type, count(*) FROM ${records}
      WHERE type = 'defect.reported' AND status = 'applied' GROUP BY ALL`,
  },
  decision: {
    decisions: (records) => `SELECT ${ALL_FACETS}, ${BY_OUTCOME} FROM ${records} GROUP BY ALL`,
  },
  arrival: {
    punctuality: (records) => `SELECT line, station, count(*),
      ${[3, 5].map((minutes) => where(`seconds < ${minutes * MINUTE}`))}, sum(round(greatest(seconds, 0))::BIGINT)
      FROM ${records} GROUP BY ALL`,
  },
  change: {
    conflicts: (records) => `SELECT ${ALL_FACETS}, ${withStatus('opened', 'resolved', 'overtaken')},
      ${where(IS_TIMED)}, coalesce(sum(round(seconds)::BIGINT) FILTER (${IS_TIMED}), 0),
      ${RESOLVE_MINUTES.map((minutes) => where(`${IS_TIMED} AND seconds < ${minutes * MINUTE}`))}
      FROM ${records} WHERE status <> 'updated' GROUP BY ALL`,
  },
};
