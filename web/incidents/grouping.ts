import type { Cause, Conflict, Severity } from '../../domain/conflict.ts';
import { incidentOf, SEVERITY_RANK } from '../../domain/desk/incidents.ts';
import type { Mark } from '../../domain/desk/types.ts';

/** The open conflicts with one cause. */
export interface Incident {
  readonly id: string;
  readonly cause: Cause;
  readonly title: string;
  /** Never empty, and in order of due time. */
  readonly conflicts: readonly Conflict[];
  /** The worst of them. */
  readonly severity: Severity;
  /** The last moment to act on the first, in seconds. */
  readonly due: number;
}

const dues = new WeakMap<Conflict, number>();

/** In seconds. Remembered, because a storm's thousands are sorted several times a second. */
export function dueOf(conflict: Conflict): number {
  let due = dues.get(conflict);
  if (due === undefined) {
    due = Date.parse(conflict.dueAt) / 1000;
    dues.set(conflict, due);
  }
  return due;
}

export function byDue(a: Conflict, b: Conflict): number {
  return dueOf(a) - dueOf(b) || (a.id < b.id ? -1 : 1);
}

export function worstOf(conflicts: readonly Conflict[]): Severity {
  return conflicts.reduce<Severity>(
    (worst, { severity }) => (SEVERITY_RANK[severity] > SEVERITY_RANK[worst] ? severity : worst),
    'minor',
  );
}

/** In order of the last moment to act. */
export function groupIncidents(
  conflicts: Iterable<Conflict>,
  titleOf: (first: Conflict) => string,
): Incident[] {
  const groups = Map.groupBy([...conflicts].sort(byDue), ({ cause }) => incidentOf(cause));
  return Array.from(groups, ([id, group]) => ({
    id,
    cause: group[0].cause,
    title: titleOf(group[0]),
    conflicts: group,
    severity: worstOf(group),
    due: dueOf(group[0]),
  }));
}

function covers(seen: { readonly severity: Severity } | undefined, { severity }: Conflict): boolean {
  return seen !== undefined && SEVERITY_RANK[seen.severity] >= SEVERITY_RANK[severity];
}

export function isAcknowledged(conflict: Conflict, marks: ReadonlyMap<string, Mark>): boolean {
  return covers(marks.get(conflict.id)?.acknowledged, conflict);
}

/** Undefined unless it is on the shelf now. */
export function shelvedUntil(
  conflict: Conflict,
  marks: ReadonlyMap<string, Mark>,
  now: number,
): number | undefined {
  const shelved = marks.get(conflict.id)?.shelved;
  return shelved && covers(shelved, conflict) && shelved.until > now ? shelved.until : undefined;
}
