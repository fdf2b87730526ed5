import { toIso, toSeconds } from '../../domain/time.ts';
import { referenceConflicts } from './reference/conflicts.ts';

const FIELDS = ['kind', 'trips', 'station', 'dueAt', 'duties', 'units', 'shortfall', 'overdue', 'inPlan'];

const line = (conflict, dueAt) => JSON.stringify({ ...conflict, dueAt: toIso(dueAt) }, FIELDS);

/** A line for each conflict and plan finding, with the fields that the rules define exactly: the report's, and the reference's. */
export function outlines({ conflicts, planFindings = [] }, events, now) {
  const found = [...conflicts, ...planFindings.map((each) => ({ ...each, inPlan: true }))];
  const actual = found.map((each) => line(each, toSeconds(each.dueAt))).sort();
  const expected = [];
  const count = (lines, text) => lines.filter((each) => each === text).length;
  for (const each of referenceConflicts(events, now).sort((a, b) => Boolean(a.maybe) - Boolean(b.maybe))) {
    const text = line(each, each.dueAt);
    if (!each.maybe || count(expected, text) < count(actual, text)) expected.push(text);
  }
  return [actual, expected.sort()];
}

/** The events that an engine let in, which is what the reference starts from. */
export const admittedBy = ({ outcomes }) =>
  outcomes
    .filter(({ status }) => status === 'applied' || status === 'superseded')
    .map(({ arrival }) => arrival.event);
