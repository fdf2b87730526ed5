import { incidentOf } from '../../domain/desk/incidents.ts';
import { Search } from '../../domain/fixes/search.ts';

let asked = 0;

/** The fixes of a search that is left to end by itself. */
export function fixesFor(engine, conflicts, options = {}) {
  const { now } = engine;
  const search = new Search(engine, {
    conflicts,
    now,
    wall: now,
    language: 'en',
    name: `fix-${++asked}`,
    ...options,
  });
  Array.from(search.run());
  return [...search.offers()].filter((fix) => fix !== undefined);
}

export function incidentsOf(engine) {
  const { conflicts } = engine.report();
  const ids = new Set(conflicts.map(({ cause }) => incidentOf(cause)));
  return Array.from(ids, (id) => conflicts.filter(({ cause }) => incidentOf(cause) === id));
}
