import type { Position } from '../../domain/geography.ts';
import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { diagramsOf } from './circulation.ts';
import { midnightOf } from './clock.ts';
import type { Appointment, Day, Duty, Hop, Roster, Unit } from './day.ts';
import { driversOf } from './drivers.ts';
import { singleTrackOf, stablingOf } from './infrastructure.ts';
import { hubs, type Network } from './network.ts';
import { orderUnits } from './order.ts';
import { allocatePlatforms, type Platform } from './platforms.ts';
import { Random } from './random.ts';
import { type Station, stationsOf } from './stations.ts';
import { runsOf } from './timetable.ts';
import type { Section } from './tracks.ts';
import type { UnitType } from './unit-types.ts';

/** Copies lie this far apart, to the east, which keeps every distance as it is. */
const SHIFT_DEGREES = 4.5;

/** The stations from which a workshop is reached. */
const workshops = new Set(stationsOf('AMF ASD EHV GN GVC LW MT NM RTD UT ZL'));
const WORKSHOP_MARGIN = 30 * MINUTE;
const WORKSHOP_VISIT = 2 * HOUR;
const LATEST_VISIT = 22 * HOUR;
const VISIT_CHANCE = 0.4;
/** A unit with less than the least is serviced overnight. */
const LEAST_KM = 3000;
const SERVICE_KM = 30_000;

/** One copy of a network, with its own ids, timetable and fleet. */
export class Railway {
  readonly network: Network;
  readonly units: Unit[] = [];
  platforms = new Map<Station, Platform[]>();
  singleTrack = new Set<Section>();
  stablingAt: (station: Station) => number = () => 0;
  readonly #seed: number;
  readonly #copy: number;

  /** The first copy, 1, has the real ids and positions. */
  constructor(network: Network, seed: number, copy: number) {
    this.network = network;
    this.#seed = seed;
    this.#copy = copy;
  }

  id(name: string | number): string {
    return this.#copy === 1 ? `${name}` : `${name}-${this.#copy}`;
  }

  name(station: Station): string {
    return this.#copy === 1 ? station.name : `${station.name} ${this.#copy}`;
  }

  position({ lat, lon }: Position): Position {
    const shifted = ((lon + (this.#copy - 1) * SHIFT_DEGREES + 180) % 360) - 180;
    return { lat: Math.round(lat * 1e5) / 1e5, lon: Math.round(shifted * 1e5) / 1e5 };
  }

  /** The same purpose gives the same numbers, whatever else has been drawn. */
  random(...purpose: (string | number)[]): Random {
    return new Random(this.#seed, this.#copy, ...purpose);
  }

  /** The timetable is the same every day, and so are the platforms that it needs. */
  roster(date: string): Roster {
    const midnight = midnightOf(date);
    const diagrams = this.network.routes.flatMap((route, index) => {
      const runs = runsOf(route, this.network, midnight, this.random('timetable', route.line.series));
      return diagramsOf(route, runs, this.network, (serial) => this.id(`${lettersOf(index)}${serial}`));
    });
    this.platforms = allocatePlatforms(diagrams);
    orderUnits(diagrams);
    return { date, midnight, diagrams, drivers: driversOf(diagrams, (serial) => this.id(`M${serial}`)) };
  }

  /** Gives each duty a unit that stands where it starts. The first day creates the fleet and the tracks for it. */
  allocate(roster: Roster): Day {
    const { date, midnight, diagrams } = roster;
    const isFirst = this.units.length === 0;
    const random = this.random('plan', date);
    const spares = random.sample(this.units, this.units.length);
    const duties = diagrams.map(({ id, type, hops }) => {
      const station = hops[0].stage.path.from;
      const unit = isFirst ? this.#newUnit(type, station) : takeSpare(spares, type, station);
      if (!unit) throw new Error(`no ${type.name} is left at ${station.code} on ${date}`);
      return newDuty(id, unit, [...hops]);
    });
    if (isFirst) {
      spares.push(...this.#newSpares());
      this.singleTrack = singleTrackOf(diagrams);
      this.stablingAt = stablingOf(diagrams, this.units);
    }
    for (const unit of this.units) {
      if (unit.kmToService >= LEAST_KM) continue;
      unit.kmToService = isFirst ? random.between(LEAST_KM, SERVICE_KM) : SERVICE_KM;
    }
    const appointments = duties
      .flatMap((duty) => workshopVisit(duty, midnight + LATEST_VISIT) ?? [])
      .filter(() => random.chance(VISIT_CHANCE));
    return { ...roster, duties, spares, appointments };
  }

  #newUnit(type: UnitType, station: Station): Unit {
    const number = type.firstNumber + this.units.filter((unit) => unit.type === type).length;
    const unit = { number, type, station, kmToService: 0 };
    this.units.push(unit);
    return unit;
  }

  /** Each hub gets one spare of the main type of each line that ends there. */
  #newSpares(): Unit[] {
    const spares: Unit[] = [];
    for (const { line, out, back } of this.network.routes) {
      for (const station of [out[0].path.from, back[0].path.from]) {
        const hasOne = spares.some((unit) => unit.type === line.type && unit.station === station);
        if (hubs.has(station) && !hasOne) spares.push(this.#newUnit(line.type, station));
      }
    }
    return spares;
  }
}

export function takeSpare(spares: Unit[], type: UnitType, station: Station): Unit | undefined {
  const index = spares.findIndex((unit) => unit.type === type && unit.station === station);
  return index < 0 ? undefined : spares.splice(index, 1)[0];
}

function newDuty(id: string, unit: Unit, hops: Hop[]): Duty {
  const duty = { id, unit, hops, freeAt: 0, movement: undefined, last: undefined, cause: undefined };
  // Most hops have one duty, and share one list.
  const alone = [duty];
  for (const hop of hops) hop.duties = hop.duties.length === 0 ? alone : hop.duties.concat(duty);
  return duty;
}

/** AA, AB and so on. */
function lettersOf(index: number): string {
  return String.fromCharCode(65 + Math.floor(index / 26), 65 + (index % 26));
}

/** A visit in the duty's first long rest near a workshop. */
function workshopVisit({ unit, hops }: Duty, latestStart: Seconds): Appointment | undefined {
  for (const [index, { stage, arrival }] of hops.entries()) {
    const start = arrival + WORKSHOP_MARGIN;
    const end = start + WORKSHOP_VISIT;
    const restsUntil = hops[index + 1]?.departure ?? Number.POSITIVE_INFINITY;
    if (workshops.has(stage.path.to) && start <= latestStart && end + WORKSHOP_MARGIN <= restsUntil) {
      return { unit, station: stage.path.to, start, end };
    }
  }
}
