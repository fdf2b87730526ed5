import { numberField, textField } from '../grid/fields.ts';
import type { Grid } from '../grid/grid.ts';
import type { Arrival } from './round.ts';
import type { Seconds } from './time.ts';

export interface Waiting extends Arrival {
  readonly awaits: string;
  /** On the wall clock. */
  readonly expiresAt: Seconds;
}

/** What an activation waits for, when it has overtaken some of its plan's events. */
export const WHOLE_PLANS = { name: 'wholePlans' };

/** The events that came before their subject. Their keys sort in order of arrival. */
export function declareWaiting(grid: Grid) {
  return grid.map<Waiting>('waiting')({
    fields: {
      type: textField((waiting) => waiting.event.type),
      id: textField((waiting) => waiting.event.id ?? undefined),
      date: textField(({ event }) => ('date' in event ? event.date : undefined)),
      awaits: textField((waiting) => waiting.awaits),
      expiresAt: numberField((waiting) => waiting.expiresAt),
    },
    hash: ['id', 'awaits', 'date'],
    sorted: ['expiresAt'],
  });
}

const SUBJECTS: Record<string, string> = { trips: 'trip', duties: 'duty', crewDuties: 'crew duty' };

export function describeWait(subject: string): string {
  const [map, ...key] = subject.split('/');
  if (map === WHOLE_PLANS.name) return `not all events of plan ${key.join('/')} have come`;
  if (map === 'plans') return `plan ${key.join('/')} has not been activated`;
  return `${SUBJECTS[map]} ${key.slice(1).join('/')} of ${key[0]} is not known`;
}
