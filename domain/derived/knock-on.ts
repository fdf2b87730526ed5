import { sameCause } from '../conflict.ts';
import type { Railway } from '../railway.ts';
import type { Dirt } from './dirt.ts';
import {
  actualArrival,
  forecastArrival,
  forecastDeparture,
  forecastOf,
  latenessCause,
  waitSeconds,
  waitsOf,
} from './forecast.ts';
import type { Forecast, Link, Run } from './types.ts';

/** A trip's forecast was worked out again. */
export interface Shift {
  readonly run: Run;
  readonly before: Forecast | undefined;
  readonly after: Forecast;
}

/** Knock-on has no cycles, so passing each change on until nothing changes gives the one right answer. */
export function deriveForecasts(railway: Railway, dirt: Dirt): Shift[] {
  const { runs, forecasts } = railway;
  const shifts: Shift[] = [];
  while (dirt.forecasts.any) {
    for (const key of dirt.forecasts.take()) {
      const run = runs.get(key);
      if (!run) continue;
      const before = forecasts.get(key);
      const waits = before && !dirt.waits.has(key) ? before.waits : waitsOf(railway, run);
      const shift = { run, before, after: forecastOf(railway, run, waits) };
      forecasts.set(key, shift.after);
      shifts.push(shift);
      dirt.timedChecks.add(key);
      for (const link of run.onward) passOn(dirt, link, shift);
      for (const link of run.crewOnward) passOn(dirt, link, shift);
      markUnits(railway, dirt, shift);
    }
  }
  dirt.waits.take();
  return shifts;
}

function passOn(dirt: Dirt, link: Link, { before, after }: Shift): void {
  const moves = forecastArrival(link.a, before) !== forecastArrival(link.a, after);
  if (moves) dirt.inbound.add(link.b.tripKey);
  if (waitSeconds(link, before) <= 0 && waitSeconds(link, after) <= 0) return;
  if (!moves && sameCause(latenessCause(link.a, before), latenessCause(link.a, after))) return;
  dirt.forecasts.add(link.b.tripKey);
  dirt.waits.add(link.b.tripKey);
}

function markUnits({ facts, strays }: Railway, dirt: Dirt, { run, before, after }: Shift): void {
  for (const piece of run.pieces) {
    const { rotation } = piece;
    if (before?.lastActual !== after.lastActual) dirt.sighted.add(rotation);
    const moves =
      forecastDeparture(piece, before) !== forecastDeparture(piece, after) ||
      actualArrival(piece, before) !== actualArrival(piece, after);
    if (strays.get(rotation) || (moves && facts.positions.get(rotation))) dirt.subjects.fix.add(rotation);
    const isSame =
      forecastArrival(piece, before) === forecastArrival(piece, after) && after.lateness.length === 0;
    const visits = facts.maintenance.hash('unit');
    if (!isSame && visits.has(rotation)) dirt.subjects.appointment.addAll(visits.keys(rotation));
  }
}
