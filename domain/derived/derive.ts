import { sameCause } from '../conflict.ts';
import type { Railway } from '../railway.ts';
import type { Dirt } from './dirt.ts';
import { forecastArrival, forecastOf, latenessCause, waitSeconds } from './forecast.ts';
import { deriveNetwork } from './network.ts';
import { rotationOf } from './rotations.ts';
import { runOf } from './runs.ts';
import type { FleetUnit, Run } from './types.ts';
import { workingOf } from './workings.ts';

/** Works out again all that the dirt names, stage by stage, and leaves in it what the rules must look at. */
export function derive(railway: Railway, dirt: Dirt): void {
  if (dirt.junctions.any || dirt.closures.any) deriveNetwork(railway, dirt);
  deriveWorkings(railway, dirt);
  deriveRotations(railway, dirt);
  deriveRuns(railway, dirt);
  deriveForecasts(railway, dirt);
}

function deriveWorkings(railway: Railway, dirt: Dirt): void {
  const { facts, workings } = railway;
  for (const key of dirt.trips.take()) {
    dirt.workings.addAll(facts.duties.hash('tripKey').keys(key));
    dirt.runs.add(key);
  }
  for (const unit of dirt.units.take()) {
    dirt.workings.addAll(facts.duties.hash('unit').keys(unit));
    dirt.rotations.add(unit);
  }
  for (const key of dirt.workings.take()) {
    const duty = facts.duties.get(key);
    const working = duty && workingOf(railway, key, duty);
    dirt.rotations.addAll(workings.get(key)?.rotations ?? []);
    dirt.rotations.addAll(working?.rotations ?? []);
    workings.set(key, working);
  }
}

function deriveRotations(railway: Railway, dirt: Dirt): void {
  const { facts, rotations } = railway;
  for (const key of dirt.rotations.take()) {
    const rotation = rotationOf(railway, key);
    for (const piece of rotations.get(key)?.pieces ?? []) dirt.runs.add(piece.tripKey);
    for (const piece of rotation?.pieces ?? []) dirt.runs.add(piece.tripKey);
    rotations.set(key, rotation);
    railway.fleet.set(key, fleetUnit(railway, key));
    dirt.appointments.addAll(facts.maintenance.hash('unit').keys(key));
  }
}

/** A unit is in the fleet once it is set, or named by a duty. */
function fleetUnit({ facts }: Railway, id: string): FleetUnit | undefined {
  const unit = facts.units.get(id);
  if (!unit) return facts.duties.hash('unit').keys(id).size > 0 ? { unit: id } : undefined;
  const { unitType, restart, kmToService } = unit;
  const { family, carriages, length, seats, equipment } = facts.unitTypes.get(unitType ?? '') ?? {};
  return {
    unit: id,
    unitType,
    family,
    carriages,
    length,
    seats,
    equipment,
    station: restart?.station,
    kmToService,
  };
}

function deriveRuns(railway: Railway, dirt: Dirt): void {
  if (!dirt.runs.any) return;
  const runs: Run[] = [];
  for (const key of dirt.runs.take()) {
    const trip = railway.facts.trips.get(key);
    const run = trip && runOf(railway, key, trip);
    railway.runs.set(key, run);
    dirt.checks.add(key);
    if (run) runs.push(run);
    else railway.forecasts.delete(key);
  }
  // In order of time, most trips come after those that they wait for, and are forecast once.
  for (const run of runs.sort((a, b) => a.planned[0] - b.planned[0])) dirt.forecasts.add(run.key);
}

/** Knock-on has no cycles, so passing each change on until nothing changes gives the one right answer. */
function deriveForecasts(railway: Railway, dirt: Dirt): void {
  const { facts, runs, forecasts } = railway;
  while (dirt.forecasts.any) {
    for (const key of dirt.forecasts.take()) {
      const run = runs.get(key);
      if (!run) continue;
      const before = forecasts.get(key);
      const after = forecastOf(railway, run);
      forecasts.set(key, after);
      dirt.timedChecks.add(key);

      for (const link of run.onward) {
        if (waitSeconds(link, before) <= 0 && waitSeconds(link, after) <= 0) continue;
        const unchanged =
          forecastArrival(link.a, before) === forecastArrival(link.a, after) &&
          sameCause(latenessCause(link.a, before), latenessCause(link.a, after));
        if (!unchanged) dirt.forecasts.add(link.b.tripKey);
      }
      for (const { rotation } of run.pieces) {
        if (before?.lastActual !== after.lastActual) dirt.sighted.add(rotation);
        dirt.appointments.addAll(facts.maintenance.hash('unit').keys(rotation));
      }
    }
  }
}
