import type { Railway } from '../railway.ts';
import { isOn } from '../settings.ts';
import { deriveCirculation } from './circulation.ts';
import { deriveClashes } from './clashes.ts';
import type { Dirt } from './dirt.ts';
import { deriveForecasts } from './knock-on.ts';
import { deriveNetwork } from './network.ts';
import { runOf, withObstacles } from './runs.ts';
import type { Run } from './types.ts';
import { fitsRotation, TO_PLAN } from './whereabouts.ts';

const NONE: readonly string[] = [];

/** Works out again all that the dirt names, stage by stage, and leaves in it what the rules must look at. */
export function derive(railway: Railway, dirt: Dirt): void {
  let rebuilt = NONE;
  if (dirt.beyondSightings) {
    deriveNetwork(railway, dirt);
    deriveCirculation(railway, dirt);
    rebuilt = deriveRuns(railway, dirt);
    dirt.beyondSightings = false;
  }
  if (dirt.forecasts.any || rebuilt.length > 0)
    deriveClashes(railway, dirt, rebuilt, deriveForecasts(railway, dirt));
  deriveStrays(railway, dirt);
}

function deriveRuns(railway: Railway, dirt: Dirt): readonly string[] {
  const { facts, runs, forecasts } = railway;
  for (const key of dirt.obstacles.take()) {
    const run = runs.get(key);
    if (!run || dirt.runs.has(key)) continue;
    runs.set(key, withObstacles(railway, run));
    if (runs.get(key) !== run) dirt.timedChecks.add(key);
  }
  if (dirt.runs.any) dirt.subjects.source.addAll(facts.heard.keys());
  const keys = dirt.runs.take();
  const rebuilt: Run[] = [];
  for (const key of keys) {
    const trip = facts.trips.get(key);
    const run = trip && runOf(railway, key, trip);
    runs.set(key, run);
    dirt.checks.add(key);
    if (run) rebuilt.push(run);
    else forecasts.delete(key);
  }
  // In order of time, most trips come after those that they wait for, and are forecast once.
  for (const run of rebuilt.sort((a, b) => a.planned[0] - b.planned[0])) dirt.forecasts.add(run.key);
  dirt.waits.addAll(keys);
  return keys;
}

/** Only for a unit that strays from the plan does every forecast of its rotation matter. */
function deriveStrays(railway: Railway, dirt: Dirt): void {
  const { facts, strays, settings } = railway;
  for (const unit of dirt.strays.take()) {
    const fix = facts.positions.get(unit);
    const isOff =
      fix !== undefined && isOn(settings, 'position-mismatch') && !fitsRotation(railway, fix, TO_PLAN);
    strays.set(unit, isOff || undefined);
    if (isOff) dirt.subjects.fix.add(unit);
  }
}
