import { sameCause } from '../conflict.ts';
import type { Railway } from '../railway.ts';
import { isOn } from '../settings.ts';
import { deriveClashes } from './clashes.ts';
import type { Dirt } from './dirt.ts';
import { forecastArrival, forecastDeparture, forecastOf, latenessCause, waitSeconds } from './forecast.ts';
import { deriveNetwork } from './network.ts';
import { crewOf, rotationOf } from './rotations.ts';
import { runOf } from './runs.ts';
import { deriveStays } from './stays.ts';
import type { FleetUnit, Forecast, Link, Piece, Run } from './types.ts';
import { fitsRotation, TO_PLAN } from './whereabouts.ts';
import { workingOf } from './workings.ts';

/** Works out again all that the dirt names, stage by stage, and leaves in it what the rules must look at. */
export function derive(railway: Railway, dirt: Dirt): void {
  if (dirt.junctions.any || dirt.paths.any || dirt.closures.any) deriveNetwork(railway, dirt);
  deriveWorkings(railway, dirt);
  deriveRotations(railway, dirt);
  deriveCrews(railway, dirt);
  deriveRuns(railway, dirt);
  const before = deriveForecasts(railway, dirt);
  deriveClashes(railway, dirt, before);
  deriveStrays(railway, dirt);
}

function deriveWorkings(railway: Railway, dirt: Dirt): void {
  const { facts, workings } = railway;
  for (const key of dirt.trips.take()) {
    dirt.workings.addAll(facts.duties.hash('tripKey').keys(key));
    dirt.crews.addAll(facts.crewDuties.hash('tripKey').keys(key));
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
  const { facts, rotations, fleet } = railway;
  const { subjects } = dirt;
  const mark = (key: string): void => {
    const { pieces = [], unitTypes = [] } = rotations.get(key) ?? {};
    for (const piece of pieces) dirt.runs.add(piece.tripKey);
    for (const type of [...unitTypes, fleet.get(key)?.unitType])
      if (type !== undefined) subjects.unitType.add(type);
  };
  for (const key of dirt.rotations.take()) {
    mark(key);
    rotations.set(key, rotationOf(railway, key));
    fleet.set(key, fleetUnit(railway, key));
    mark(key);
    deriveStays(railway, dirt, key);
    subjects.appointment.addAll(facts.maintenance.hash('unit').keys(key));
    subjects.unit.add(key);
    if (facts.positions.get(key)) dirt.strays.add(key);
  }
}

function deriveCrews(railway: Railway, dirt: Dirt): void {
  for (const key of dirt.crews.take()) {
    const crew = crewOf(railway, key);
    for (const each of [railway.crews.get(key), crew])
      for (const piece of each?.pieces ?? []) dirt.runs.add(piece.tripKey);
    railway.crews.set(key, crew);
  }
}

/** A unit is in the fleet once it is set, or named by a duty. */
function fleetUnit({ facts }: Railway, id: string): FleetUnit | undefined {
  const unit = facts.units.get(id);
  if (!unit) return facts.duties.hash('unit').keys(id).size > 0 ? { unit: id } : undefined;
  const { unitType, restart, service } = unit;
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
    kmToService: service?.km,
  };
}

function deriveRuns(railway: Railway, dirt: Dirt): void {
  if (!dirt.runs.any) return;
  dirt.subjects.source.addAll(railway.facts.heard.keys());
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

/**
 * Knock-on has no cycles, so passing each change on until nothing changes gives the one right answer.
 * Gives the forecast that each trip had before.
 */
function deriveForecasts(railway: Railway, dirt: Dirt): Map<string, Forecast | undefined> {
  const { facts, runs, forecasts, strays } = railway;
  const original = new Map<string, Forecast | undefined>();
  while (dirt.forecasts.any) {
    for (const key of dirt.forecasts.take()) {
      const run = runs.get(key);
      if (!run) continue;
      const before = forecasts.get(key);
      const after = forecastOf(railway, run);
      forecasts.set(key, after);
      if (!original.has(key)) original.set(key, before);
      dirt.timedChecks.add(key);

      for (const link of run.onward) {
        if (passesOn(link, before, after)) dirt.forecasts.add(link.b.tripKey);
        else if (forecastArrival(link.a, before) !== forecastArrival(link.a, after))
          dirt.timedChecks.add(link.b.tripKey);
      }
      for (const link of run.crewOnward)
        if (passesOn(link, before, after)) dirt.forecasts.add(link.b.tripKey);
      for (const piece of run.pieces) {
        const { rotation } = piece;
        if (before?.lastActual !== after.lastActual) dirt.sighted.add(rotation);
        if (movesEnds(piece, before, after) ? facts.positions.get(rotation) : strays.get(rotation))
          dirt.subjects.fix.add(rotation);
        dirt.subjects.appointment.addAll(facts.maintenance.hash('unit').keys(rotation));
      }
    }
  }
  return original;
}

function passesOn(link: Link, before: Forecast | undefined, after: Forecast): boolean {
  if (waitSeconds(link, before) <= 0 && waitSeconds(link, after) <= 0) return false;
  return (
    forecastArrival(link.a, before) !== forecastArrival(link.a, after) ||
    !sameCause(latenessCause(link.a, before), latenessCause(link.a, after))
  );
}

function movesEnds(piece: Piece, before: Forecast | undefined, after: Forecast): boolean {
  return (
    forecastArrival(piece, before) !== forecastArrival(piece, after) ||
    forecastDeparture(piece, before) !== forecastDeparture(piece, after)
  );
}

/** Only for a unit that strays from the plan does every forecast of its rotation matter. */
function deriveStrays(railway: Railway, dirt: Dirt): void {
  for (const unit of dirt.strays.take()) {
    const fix = railway.facts.positions.get(unit);
    const strays = fix && isOn(railway.settings, 'position-mismatch') && !fitsRotation(railway, fix, TO_PLAN);
    railway.strays.set(unit, strays || undefined);
    dirt.subjects.fix.add(unit);
  }
}
