import { blockedRoute } from './blocked-route.ts';
import { cannotCouple } from './cannot-couple.ts';
import { crewMissing } from './crew-missing.ts';
import { doubleBooking } from './double-booking.ts';
import { lateTurnaround } from './late-turnaround.ts';
import { locationBreak } from './location-break.ts';
import { maintenanceMissed } from './maintenance-missed.ts';
import type { AppointmentRule, TripRule } from './rule.ts';
import { tooFewSeats } from './too-few-seats.ts';
import { tooLong } from './too-long.ts';
import { uncoveredLeg } from './uncovered-leg.ts';
import { unfitUnit } from './unfit-unit.ts';

export interface Rules {
  readonly trips: readonly TripRule[];
  readonly appointments: readonly AppointmentRule[];
}

export const RULES: Rules = {
  trips: [
    doubleBooking,
    locationBreak,
    lateTurnaround,
    uncoveredLeg,
    unfitUnit,
    blockedRoute,
    cannotCouple,
    tooFewSeats,
    tooLong,
    crewMissing,
  ],
  appointments: [maintenanceMissed],
};

export function kindsOf(rules: Rules): string[] {
  return [...rules.trips, ...rules.appointments].map((rule) => rule.kind);
}
