// The aggregation, as DuckDB SQL. `records` is what to put after FROM for some records of one day and kind.
// Every figure is a count or a sum, so that the answers for parts of a day add up.
// Seconds are rounded before they are added, since a sum of fractions varies with the order of its terms.

import { MINUTE } from '../../domain/time.ts';
import type { RecordKind } from '../archive/record.ts';
import { FACETS, type Facet, RESOLVE_MINUTES, type Section } from './report.ts';

/** How the records of one kind are counted. */
export interface Queries {
  /** Worked out in one pass, for each combination of facets and status. */
  readonly figures: readonly string[];
  /** Each gives the columns of its section, from `counts`, the table of those figures. */
  readonly sections: Partial<Record<Section, string>>;
}

const columnOf = (facet: Facet): string => (facet === 'kind' ? 'type' : facet);
const where = (condition: string): string => `coalesce(count_if(${condition}), 0)`;
const under = (minutes: number): string => `under_${minutes}`;
const ofStatus = (figure: string, status: string): string => `sum(if(status = '${status}', ${figure}, 0))`;

const COLUMNS = FACETS.map(columnOf);
const COUNT = 'count(*) AS n';
const LATE_MINUTES = [3, 5];

/** An event that waited has a second record, so the last of these is no part of the number of events. */
const OUTCOMES = ['applied', 'superseded', 'rejected', 'waiting'].map((status) => ofStatus('n', status));

const FACET = `CASE ${FACETS.map((facet) => `WHEN grouping(${columnOf(facet)}) = 0 THEN '${facet}'`).join(' ')} END`;

/** A conflict has no duration if it opened before the clock was set, and a wrong one if that was set back. */
const IS_TIMED = 'seconds >= 0';

const SECONDS = 'sum(round(greatest(seconds, 0))::BIGINT) AS seconds';

export const QUERIES: Partial<Record<RecordKind, Queries>> = {
  event: {
    figures: [COUNT],
    sections: {
      events: `SELECT ${FACET}, coalesce(${COLUMNS}), ${OUTCOMES} FROM counts GROUP BY GROUPING SETS (${COLUMNS})`,
      defects: `SELECT unit_type, sum(n) FROM counts
        WHERE type = 'defect.reported' AND status = 'applied' AND reason IS NULL GROUP BY ALL`,
    },
  },
  decision: {
    figures: [COUNT],
    sections: { decisions: `SELECT ${COLUMNS}, ${OUTCOMES} FROM counts GROUP BY ALL` },
  },
  arrival: {
    figures: [
      COUNT,
      SECONDS,
      ...LATE_MINUTES.map((minutes) => `${where(`seconds < ${minutes * MINUTE}`)} AS ${under(minutes)}`),
    ],
    sections: {
      punctuality: `SELECT line, station,
        ${['n', ...LATE_MINUTES.map(under), 'seconds'].map((figure) => `sum(${figure})`)} FROM counts GROUP BY ALL`,
    },
  },
  change: {
    figures: [
      COUNT,
      SECONDS,
      `${where(IS_TIMED)} AS timed`,
      ...RESOLVE_MINUTES.map(
        (minutes) => `${where(`${IS_TIMED} AND seconds < ${minutes * MINUTE}`)} AS ${under(minutes)}`,
      ),
    ],
    sections: {
      conflicts: `SELECT ${COLUMNS},
        ${['opened', 'resolved', 'overtaken'].map((status) => ofStatus('n', status))},
        ${['timed', 'seconds', ...RESOLVE_MINUTES.map(under)].map((figure) => ofStatus(figure, 'resolved'))}
        FROM counts WHERE status <> 'updated' GROUP BY ALL`,
    },
  },
};

/** For each minute, the commits that stand and those that do not. */
export function commitsSql(records: string, stands: string): string {
  return `SELECT epoch_ms(time) // 60000 * 60, ${where(stands)}, ${where(`NOT (${stands})`)}
    FROM ${records} WHERE more IS NULL GROUP BY ALL`;
}
