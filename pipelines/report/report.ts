import type { Seconds } from '../../domain/time.ts';

export const FACETS = ['kind', 'line', 'station', 'unit_type', 'cause'] as const;

export type Facet = (typeof FACETS)[number];

/** A conflict that was resolved in under each of these times counts for it. They are the bands of the desk. */
export const RESOLVE_MINUTES = [2, 5, 15, 30, 60] as const;

export const OUTCOMES = ['applied', 'superseded', 'rejected', 'waited'] as const;

/** Each table's rows have one value for each dimension, which is null where it is not known, and then whole numbers. */
export const SECTIONS = {
  /** Each record counts once for each facet. All combinations would be a table nearly as long as a day. */
  events: { dimensions: ['facet', 'name'], measures: OUTCOMES },
  decisions: { dimensions: FACETS, measures: OUTCOMES },
  defects: { dimensions: ['unit_type'], measures: ['reported'] },
  punctuality: {
    dimensions: ['line', 'station'],
    measures: ['arrivals', 'under_3_min', 'under_5_min', 'late_seconds'],
  },
  conflicts: {
    dimensions: FACETS,
    measures: [
      'opened',
      'resolved',
      'overtaken',
      'timed',
      'resolve_seconds',
      ...RESOLVE_MINUTES.map((minutes) => `under_${minutes}_min` as const),
    ],
  },
} as const;

export type Section = keyof typeof SECTIONS;

export const SECTION_NAMES = Object.keys(SECTIONS) as readonly Section[];

export type ReportRow = readonly (string | number | null)[];

/** When the service was seen at work. */
export interface Coverage {
  readonly first: Seconds;
  readonly last: Seconds;
  /** The hours of the clock in which it committed anything. */
  readonly hours: number;
}

export interface DayReport {
  readonly day: string;
  /** A day is `over` once the service's clock has left it, and `running` until then. An `empty` one has no records. */
  readonly state: 'over' | 'running' | 'empty';
  readonly coverage?: Coverage;
  /** Commits that a restore or a promotion undid, whose records are not counted. */
  readonly undone: number;
  /** In order of their dimensions. */
  readonly rows: Readonly<Record<Section, readonly ReportRow[]>>;
}
