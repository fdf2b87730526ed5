import { departureFrom } from './facts/calls.ts';
import type { Railway } from './railway.ts';
import type { Finding } from './rules/rule.ts';

/**
 * A train that stands at a fallen tree reports nothing. So where a trip or its rotations have had actuals, a
 * moment counts as passed only once an actual shows it: at or after that moment, or on a later piece.
 */
export function awaitsActual(
  { forecasts, rotations }: Railway,
  tripKey: string,
  { moment, pieces }: NonNullable<Finding['until']>,
): boolean {
  const lastActual = (key: string): number => forecasts.get(key)?.lastActual ?? -1;
  if (lastActual(tripKey) >= moment) return false;
  let sighted = lastActual(tripKey) >= 0;
  for (const piece of pieces) {
    for (const other of rotations.get(piece.rotation)?.pieces ?? []) {
      if (other.tripKey === tripKey) continue;
      const last = lastActual(other.tripKey);
      if (other.departure >= piece.arrival && last >= departureFrom(other.from)) return false;
      sighted ||= last >= 0;
    }
  }
  return sighted;
}
