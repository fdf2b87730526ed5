import { blockedRoute } from './blocked-route.ts';
import { cannotCouple } from './cannot-couple.ts';
import { couplingNotPossible } from './coupling-not-possible.ts';
import { crewBreak, crewConnection } from './crew-connection.ts';
import { crewMissing } from './crew-missing.ts';
import { doubleBooking } from './double-booking.ts';
import { lateTurnaround } from './late-turnaround.ts';
import { locationBreak } from './location-break.ts';
import { maintenanceMissed } from './maintenance-missed.ts';
import { notCleared } from './not-cleared.ts';
import { offBalance } from './off-balance.ts';
import { closedPlatform, platformClash } from './platform-clash.ts';
import { positionMismatch } from './position-mismatch.ts';
import { restrictedUnit } from './restricted-unit.ts';
import type { Rule } from './rule.ts';
import { serviceOverdue } from './service-overdue.ts';
import { silentSource, silentUnit } from './silent-feed.ts';
import { singleTrackClash } from './single-track-clash.ts';
import { stablingFull } from './stabling-full.ts';
import { tooFewSeats } from './too-few-seats.ts';
import { tooLong } from './too-long.ts';
import { uncoveredLeg } from './uncovered-leg.ts';
import { unfitUnit } from './unfit-unit.ts';
import { wrongEnd } from './wrong-end.ts';

export const CORE_RULES: readonly Rule[] = [
  doubleBooking,
  locationBreak,
  lateTurnaround,
  uncoveredLeg,
  unfitUnit,
  blockedRoute,
  cannotCouple,
  tooFewSeats,
  tooLong,
  maintenanceMissed,
];

export const RULES: readonly Rule[] = [
  ...CORE_RULES,
  restrictedUnit,
  wrongEnd,
  couplingNotPossible,
  notCleared,
  platformClash,
  closedPlatform,
  singleTrackClash,
  stablingFull,
  offBalance,
  serviceOverdue,
  positionMismatch,
  crewMissing,
  crewConnection,
  crewBreak,
  silentSource,
  silentUnit,
];

export function kindsOf(rules: readonly Rule[]): string[] {
  return [...new Set(rules.map((rule) => rule.kind))];
}
