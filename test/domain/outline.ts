import { toIso, toSeconds } from '../../domain/time.ts';
import { referenceConflicts } from './reference/conflicts.ts';

const FIELDS = ['kind', 'trips', 'station', 'dueAt', 'duties', 'units', 'shortfall', 'overdue'];

const lines = (conflicts, secondsOf) =>
  conflicts.map((each) => JSON.stringify({ ...each, dueAt: toIso(secondsOf(each.dueAt)) }, FIELDS)).sort();

/** One line for each conflict, with the fields that the rules define exactly. */
export const outline = (conflicts) => lines(conflicts, toSeconds);

export const referenceOutline = (events, now) => lines(referenceConflicts(events, now), Number);

/** The events that an engine let in, which is what the reference starts from. */
export const admittedBy = ({ outcomes }) =>
  outcomes
    .filter(({ status }) => status === 'applied' || status === 'superseded')
    .map(({ arrival }) => arrival.event);
