import { sameCause } from '../conflict.ts';
import type { Railway } from '../railway.ts';
import { dependsOnOrder } from './composition.ts';
import type { Dirt } from './dirt.ts';
import { crewOf, rotationOf } from './rotations.ts';
import { deriveStays } from './stays.ts';
import type { Crew, FleetUnit, Link, Piece, Rotation } from './types.ts';
import { workingOf } from './workings.ts';

/**
 * Brings workings, rotations and crews up to date. Pieces and links that come out the same keep their identity, so
 * only the runs that hold another are marked.
 */
export function deriveCirculation(railway: Railway, dirt: Dirt): void {
  const { facts, workings, runs } = railway;
  for (const key of dirt.trips.take()) {
    dirt.workings.addAll(facts.duties.hash('tripKey').keys(key));
    dirt.crews.addAll(facts.crewDuties.hash('tripKey').keys(key));
    dirt.runs.add(key);
    // What follows a trip speaks of its last station and platform.
    const { onward = [], crewOnward = [] } = runs.get(key) ?? {};
    for (const { b } of [...onward, ...crewOnward]) dirt.runs.add(b.tripKey);
  }
  for (const unit of dirt.units.take()) {
    dirt.workings.addAll(facts.duties.hash('unit').keys(unit));
    dirt.rotations.add(unit);
    dirt.fitness.add(unit);
  }
  for (const key of dirt.workings.take()) {
    const [duty, before] = [facts.duties.get(key), workings.get(key)];
    const after = duty && workingOf(railway, key, duty, before?.pieces);
    dirt.rotations.addAll(before?.rotations ?? []);
    dirt.rotations.addAll(after?.rotations ?? []);
    workings.set(key, after);
  }
  for (const key of dirt.rotations.take()) deriveRotation(railway, dirt, key);
  for (const key of dirt.crews.take()) deriveCrew(railway, dirt, key);
  for (const unit of dirt.fitness.take()) {
    for (const { tripKey } of railway.rotations.get(unit)?.pieces ?? []) dirt.checks.add(tripKey);
    dirt.subjects.unit.add(unit);
  }
}

function deriveRotation(railway: Railway, dirt: Dirt, key: string): void {
  const { facts, rotations, fleet, runs } = railway;
  const { subjects } = dirt;
  const [before, fresh] = [rotations.get(key), rotationOf(railway, key)];
  const after = fresh && { ...fresh, links: keptLinks(before, fresh) };
  const [was, is] = [fleet.get(key), fleetUnit(railway, key)];
  rotations.set(key, after);
  fleet.set(key, is);

  markChanges(dirt, before, after);
  const [start, old] = [after?.start, before?.start];
  if (start?.piece !== old?.piece || start?.restart !== old?.restart || !sameCause(start?.cause, old?.cause))
    for (const each of [old, start]) if (each) dirt.runs.add(each.piece.tripKey);
  for (const { tripKey } of before ? (after?.pieces ?? []) : []) {
    const run = dirt.runs.has(tripKey) ? undefined : runs.get(tripKey);
    if (run && dependsOnOrder(railway, run)) dirt.checks.add(tripKey);
  }

  deriveStays(railway, dirt, key);
  for (const type of [...(before?.unitTypes ?? []), ...(after?.unitTypes ?? []), was?.unitType, is?.unitType])
    if (type !== undefined) subjects.unitType.add(type);
  subjects.appointment.addAll(facts.maintenance.hash('unit').keys(key));
  subjects.unit.add(key);
  dirt.sighted.add(key);
  if (!facts.positions.get(key)) return;
  dirt.strays.add(key);
  subjects.fix.add(key);
}

function deriveCrew(railway: Railway, dirt: Dirt, key: string): void {
  const before = railway.crews.get(key);
  const fresh = crewOf(railway, key, before?.pieces);
  const after = fresh && { ...fresh, links: keptLinks(before, fresh) };
  railway.crews.set(key, after);
  markChanges(dirt, before, after);
  if (before?.absences.length || after?.absences.length)
    for (const { tripKey } of after?.pieces ?? []) dirt.runs.add(tripKey);
}

type Chain = Pick<Rotation | Crew, 'pieces' | 'links'>;

function keptLinks(before: Chain | undefined, { links }: Chain): readonly Link[] {
  if (!before) return links;
  const old = new Map<Piece, Link>(before.links.map((link) => [link.b, link]));
  return links.map((link) => {
    const other = old.get(link.b);
    const isSame =
      other?.a === link.a &&
      other.sound === link.sound &&
      other.unseen === link.unseen &&
      other.turnSeconds === link.turnSeconds &&
      sameCause(other.cause, link.cause);
    return isSame ? other : link;
  });
}

function markChanges({ runs }: Dirt, before: Chain | undefined, after: Chain | undefined): void {
  for (const { tripKey } of inOneOf(before?.pieces, after?.pieces)) runs.add(tripKey);
  for (const { a, b } of inOneOf(before?.links, after?.links)) {
    runs.add(a.tripKey);
    runs.add(b.tripKey);
  }
}

function inOneOf<Item>(these: readonly Item[] = [], those: readonly Item[] = []): Iterable<Item> {
  if (these.length === 0) return those;
  const items = new Set(these);
  for (const item of those) if (!items.delete(item)) items.add(item);
  return items;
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
