import { numberField, textField } from '../grid/fields.ts';
import type { Grid } from '../grid/grid.ts';
import type {
  Booked,
  Clash,
  Crew,
  FleetUnit,
  Forecast,
  Junction,
  Path,
  Rotation,
  Run,
  Schedule,
  Stay,
  Track,
  Working,
} from './derived/types.ts';
import { declareFacts, type Facts } from './facts/maps.ts';
import { metresBetween } from './geography.ts';
import type { Settings } from './settings.ts';
import type { Seconds } from './time.ts';

/** The facts, and all that is derived from them: what a rule may look at. */
export interface Railway extends ReturnType<typeof declareDerived> {
  readonly facts: Facts;
  readonly settings: Settings;
}

export function declareRailway(grid: Grid, settings: Settings): Railway {
  return { facts: declareFacts(grid), settings, ...declareDerived(grid) };
}

function declareDerived(grid: Grid) {
  const covers = textField<Track>((track) => track.covers);
  const tripKey = textField<Clash>((clash) => clash.map((use) => use.tripKey));
  return {
    /** By station. */
    junctions: grid.map<Junction>('junctions')(),
    /** By the way from a station to a neighbour. */
    paths: grid.map<Path>('paths')({ fields: { covers }, hash: ['covers'] }),
    /** By blockage. */
    closures: grid.map<Track>('closures')({ fields: { covers }, hash: ['covers'] }),
    /** By duty. */
    workings: grid.map<Working>('workings')({
      fields: { rotation: textField((working) => working.rotations) },
      hash: ['rotation'],
    }),
    /** By unit, or by duty where it has none. */
    rotations: grid.map<Rotation>('rotations')({
      fields: { unitType: textField((rotation) => rotation.unitTypes) },
      hash: ['unitType'],
    }),
    /** By rotation. */
    stays: grid.map<readonly Stay[]>('stays')({
      fields: { station: textField((stays) => stays.map(({ station }) => station)) },
      hash: ['station'],
    }),
    /** By crew duty. */
    crews: grid.map<Crew>('crews')(),
    /** Both by trip. */
    runs: grid.map<Run>('runs')(),
    forecasts: grid.map<Forecast>('forecasts')(),
    /** The same bookings by trip, and by place. */
    bookings: grid.map<Booked>('bookings')(),
    schedules: grid.map<Schedule>('schedules')(),
    /** The pairs of bookings that overlap, and those of them whose forecasts do. */
    encounters: grid.map<Clash>('encounters')({ fields: { tripKey }, hash: ['tripKey'] }),
    clashes: grid.map<Clash>('clashes')({ fields: { tripKey }, hash: ['tripKey'] }),
    lookahead: grid.map<Seconds>('lookahead')(),
    /** The units whose latest fix is not where they would be if they ran to plan. */
    strays: grid.map<true>('strays')(),
    fleet: grid.map<FleetUnit>('fleet')({
      fields: {
        unit: textField((unit) => unit.unit),
        unitType: textField((unit) => unit.unitType),
        family: textField((unit) => unit.family),
        carriages: numberField((unit) => unit.carriages),
        length: numberField((unit) => unit.length),
        seats: numberField((unit) => unit.seats),
        equipment: textField((unit) => unit.equipment),
        station: textField((unit) => unit.station),
        kmToService: numberField((unit) => unit.kmToService),
      },
      hash: ['unit', 'unitType', 'family'],
      sorted: ['carriages'],
    }),
  };
}

/** The straight line between two stations, if both have a position. */
export function straightMetres({ facts }: Railway, a: string, b: string): number | undefined {
  const from = facts.stations.get(a)?.position;
  const to = facts.stations.get(b)?.position;
  return from && to && metresBetween(from, to);
}

export function samePlace(railway: Railway, a: string, b: string): boolean {
  return a === b || (straightMetres(railway, a, b) ?? Infinity) <= railway.settings.samePlaceMetres;
}
