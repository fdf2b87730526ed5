import type { Cause, Severity } from '../conflict.ts';

/** The id of the incident that the conflicts with this cause form. */
export function incidentOf({ kind, id }: Cause): string {
  return id === undefined ? kind : `${kind}/${id}`;
}

export const SEVERITY_RANK: Readonly<Record<Severity, number>> = { minor: 1, major: 2, critical: 3 };
