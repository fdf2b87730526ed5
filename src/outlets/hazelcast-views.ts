import type { IndexConfig } from 'hazelcast-client';
import { showDuty, showTrip } from '../../domain/catalog.ts';
import type { Engine } from '../../domain/engine.ts';
import type { Change, GridMap } from '../../grid/map.ts';

/** How one of the mirror's maps follows from the grid. Its values are those of `GET /api/maps/MAP`. */
export interface MirrorView {
  readonly name: string;
  readonly source: Pick<GridMap<unknown>, 'keys' | 'size'>;
  readonly indexes: readonly IndexConfig[];
  json(key: string): string | undefined;
  /** The keys whose value a change may have changed. */
  touched(change: Change): Iterable<string>;
}

interface Shape<Value> {
  show(value: Value, key: string): object;
  readonly hash: readonly string[];
  readonly sorted: readonly string[];
  /** For a change to any other map than the source. */
  touched?(change: Change): Iterable<string>;
}

function view<Value>(name: string, source: GridMap<Value>, shape: Shape<Value>): MirrorView {
  return {
    name,
    source,
    indexes: [
      ...shape.hash.map((field): IndexConfig => ({ type: 'HASH', attributes: [field] })),
      ...shape.sorted.map((field): IndexConfig => ({ type: 'SORTED', attributes: [field] })),
    ],
    json(key) {
      const value = source.get(key);
      return value && JSON.stringify(shape.show(value, key));
    },
    touched: (change) => (change.map === source ? [change.key] : (shape.touched?.(change) ?? [])),
  };
}

export function mirrorViews(engine: Engine): MirrorView[] {
  const { facts, fleet, forecasts, runs } = engine.railway;
  const ofTrips = new Set<unknown>([forecasts, runs, facts.alterations]);
  return [
    view('units', fleet, { show: (unit) => unit, hash: ['unitType', 'family'], sorted: ['carriages'] }),
    view('trips', facts.trips, {
      show: (trip, key) => showTrip(engine, trip, key),
      hash: ['trip', 'date', 'calls[any].station'],
      sorted: ['departure', 'delay'],
      touched: ({ map, key }) => (ofTrips.has(map) ? [key] : []),
    }),
    view('duties', facts.duties, {
      show: (duty) => showDuty(engine, duty),
      hash: ['date', 'units[any]', 'legs[any].trip'],
      sorted: [],
      touched: ({ map, key }) => (map === facts.trips ? facts.duties.hash('tripKey').keys(key) : []),
    }),
    view('conflicts', engine.conflicts.open, {
      show: ({ conflict }) => conflict,
      hash: ['kind', 'severity', 'station', 'units[any]'],
      sorted: ['dueAt'],
    }),
  ];
}
