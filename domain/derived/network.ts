import { wayKey } from '../facts/network.ts';
import { sameData } from '../facts/subjects.ts';
import type { Railway } from '../railway.ts';
import type { Dirt } from './dirt.ts';
import { junctionAt } from './junctions.ts';
import { closureOf, pathAlong, routeBetween, tripsOn } from './tracks.ts';
import type { Track } from './types.ts';

/** Brings junctions, paths and closures up to date, and marks the trips whose obstacles may have changed. */
export function deriveNetwork(railway: Railway, dirt: Dirt): void {
  const { facts, junctions, paths, closures } = railway;
  if (dirt.network) dirt.junctions.addAll(junctions.keys());
  dirt.network = false;
  for (const { stations } of facts.trips.values(dirt.moved.take())) dirt.junctions.addAll(stations);

  const ways = new Set<string>();
  /** The stations whose sections have changed. */
  const changed = new Set<string>();
  let isRedrawn = false;
  for (const station of dirt.junctions.take()) {
    const before = junctions.get(station);
    const after = junctionAt(railway, station);
    if (sameData(before, after)) continue;
    junctions.set(station, after);
    isRedrawn ||= !before || !after;
    if (!sameData(before?.sections, after?.sections)) changed.add(station);
    for (const to of before?.neighbours ?? [])
      if (!after?.neighbours.includes(to)) paths.delete(wayKey(station, to));
    for (const to of after?.neighbours ?? []) ways.add(wayKey(station, to));
  }
  // A sensor may lie anywhere while no track leads to its station.
  if (isRedrawn) dirt.strays.addAll(facts.positions.keys());
  const tracksChanged = changed.size > 0;
  // A new or lost section can shorten or lengthen any path.
  if (tracksChanged) {
    for (const way of paths.keys()) ways.add(way);
  }

  const described = new Set(dirt.paths.take());
  for (const way of described) if (paths.get(way)) ways.add(way);

  for (const way of ways) {
    const [from, to] = way.split('\n');
    const before = paths.get(way);
    const stations = routeBetween(railway, from, to);
    const isTouched = described.has(way) || stations.some((station) => changed.has(station));
    if (!isTouched && sameData(before?.stations, stations)) continue;
    const after = pathAlong(railway, stations);
    if (sameData(before, after)) continue;
    paths.set(way, after);
    if (before) dirt.trips.addAll(tripsOn(railway, way));
  }

  const restated = new Set(dirt.closures.take());
  for (const key of tracksChanged ? new Set([...restated, ...closures.keys()]) : restated) {
    const blockage = facts.blockages.get(key);
    const before = closures.get(key);
    const after = blockage && closureOf(railway, blockage);
    if (sameData(before, after) && !restated.has(key)) continue;
    closures.set(key, after);
    markTripsOver(railway, dirt, before);
    markTripsOver(railway, dirt, after);
  }
}

function markTripsOver(railway: Railway, dirt: Dirt, closure: Track | undefined): void {
  const { facts, paths } = railway;
  const parts = closure?.covers ?? [];
  const ways = new Set(parts.flatMap((part) => [...paths.hash('covers').keys(part)]));
  const keys = [...ways].flatMap((way) => tripsOn(railway, way));
  for (const key of [...keys, ...parts.flatMap((part) => [...facts.trips.hash('station').keys(part)])]) {
    // A cancellation may inherit the blockage as its cause, which its duties carry.
    (facts.alterations.get(key) ? dirt.trips : dirt.obstacles).add(key);
  }
}
