import type { Change } from '../../grid/map.ts';
import type { Facts } from '../facts/maps.ts';
import { wayKey } from '../facts/network.ts';
import { sameData } from '../facts/subjects.ts';
import type { Station } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { About } from '../rules/rule.ts';
import { Dirty } from './dirty.ts';

/** What a set of changed facts has touched. Each stage of deriving adds to the stages after it, and all end clean. */
export class Dirt {
  /** Whether anything has changed but reports of where trains are, which most events are. */
  beyondSightings = false;
  /** A set section can join stations that are far apart, so it touches every junction. */
  network = false;
  readonly junctions = new Dirty();
  /** Trips that call at a station with another position. */
  readonly moved = new Dirty();
  readonly paths = new Dirty();
  readonly closures = new Dirty();
  /** Trips whose duties must be worked out again as well. */
  readonly trips = new Dirty();
  readonly units = new Dirty();
  readonly workings = new Dirty();
  readonly rotations = new Dirty();
  /** Units whose work is the same, but whose trips must be checked again. */
  readonly fitness = new Dirty();
  readonly crews = new Dirty();
  /** Trips whose runs may meet other blockages, and are otherwise the same. */
  readonly obstacles = new Dirty();
  readonly runs = new Dirty();
  readonly forecasts = new Dirty();
  /** Those of them whose waits may have changed as well. */
  readonly waits = new Dirty();
  /** Trips into which an arrival leads that has another forecast. */
  readonly inbound = new Dirty();
  /** Trips for all rules, and for those that read the forecast. */
  readonly checks = new Dirty();
  readonly timedChecks = new Dirty();
  /** Rotations in which an actual has come or gone. */
  readonly sighted = new Dirty();
  /** Units whose latest fix must be held against the plan again. */
  readonly strays = new Dirty();
  /** Units with a newer fix, which can only put off the time at which they fall silent. */
  readonly located = new Dirty();
  readonly encounters = new Dirty();
  /** Clashes whose times are the same, and whose cause may not be. */
  readonly standingClashes = new Dirty();
  /** The subjects of the other rules. */
  readonly subjects: Readonly<Record<About, Dirty>> = {
    appointment: new Dirty(),
    unit: new Dirty(),
    fix: new Dirty(),
    clash: new Dirty(),
    station: new Dirty(),
    unitType: new Dirty(),
    source: new Dirty(),
  };
}

type FactOf<Name extends keyof Facts> = NonNullable<ReturnType<Facts[Name]['get']>>;

type Touch<Fact> = (dirt: Dirt, railway: Railway, change: Change<Fact>) => void;

/** Whether more has changed than the stamp. */
function differs({ before, after }: Change<object>): boolean {
  return (
    !before ||
    !after ||
    Object.entries(after).some(([name, value]) => name !== 'at' && value !== Reflect.get(before, name))
  );
}

const both = <Fact>({ before, after }: Change<Fact>): Fact[] =>
  [before, after].filter((fact) => fact !== undefined);

const TOUCHES: { readonly [Name in keyof Facts]?: Touch<FactOf<Name>> } = {
  facings: (dirt, _, { key }) => dirt.fitness.add(key),
  availability: (dirt, _, { key }) => dirt.crews.add(key),
  blockages(dirt, { facts }, change) {
    dirt.closures.add(change.key);
    for (const { from, platform } of both(change))
      if (platform !== undefined) dirt.timedChecks.addAll(facts.trips.hash('station').keys(from));
  },
  maintenance(dirt, _, change) {
    dirt.subjects.appointment.add(change.key);
    for (const { unit } of both(change)) dirt.subjects.unit.add(unit);
  },
  alterations(dirt, { closures }, { key, before, after }) {
    // A feed repeats its cancellations on every poll. Their stamps matter only to a blockage as their cause.
    const unstamped = (name: string, value: unknown): unknown => (name === 'at' ? undefined : value);
    const same = JSON.stringify(before, unstamped) === JSON.stringify(after, unstamped);
    if (!same || closures.size > 0) dirt.trips.add(key);
  },
  defects(dirt, _, change) {
    for (const { unit } of both(change)) dirt.fitness.add(unit);
  },
  duties(dirt, _, change) {
    if (!differs(change)) return;
    dirt.workings.add(change.key);
    for (const { decisions } of both(change))
      for (const { dropped } of decisions) dirt.runs.addAll(dropped ?? []);
  },
  crewDuties(dirt, _, change) {
    if (differs(change)) dirt.crews.add(change.key);
  },
  formerCrews: (dirt, _, { key }) => dirt.runs.add(key),
  units(dirt, _, change) {
    if (differs(change)) dirt.units.add(change.key);
  },
  unitTypes(dirt, { facts }, change) {
    if (!differs(change)) return;
    dirt.units.addAll(facts.units.hash('unitType').keys(change.key));
    dirt.workings.addAll(facts.duties.hash('unitType').keys(change.key));
  },
  trips(dirt, _, change) {
    if (!differs(change)) return;
    dirt.trips.add(change.key);
    if (change.before?.times === change.after?.times) return;
    for (const { stations } of both(change)) dirt.junctions.addAll(stations);
  },
  stations(dirt, { facts, paths }, change) {
    if (!differs(change)) return;
    const { key, before, after } = change;
    const trips = facts.trips.hash('station').keys(key);
    dirt.subjects.station.add(key);
    // Only rules read platforms, coupling and the room for stabling, unless that room is new or gone.
    const derived = (station?: Station): unknown =>
      station && [
        station.name,
        station.position,
        station.minTurnaround,
        station.stablingLength === undefined,
      ];
    if (sameData(derived(before), derived(after))) {
      const checked = (station?: Station): unknown => ({ ...station, at: 0, stablingLength: 0 });
      if (!sameData(checked(before), checked(after))) dirt.checks.addAll(trips);
      return;
    }
    dirt.trips.addAll(trips);
    dirt.subjects.appointment.addAll(facts.maintenance.hash('station').keys(key));
    dirt.units.addAll(facts.units.hash('station').keys(key));
    dirt.closures.addAll(facts.blockages.hash('station').keys(key));
    for (const marked of [dirt.strays, dirt.subjects.fix]) marked.addAll(facts.positions.keys());
    if (sameData(before?.position, after?.position)) return;
    dirt.paths.addAll(paths.hash('covers').keys(key));
    dirt.moved.addAll(trips);
    for (const { from, to } of facts.sections.find('station', key)) dirt.junctions.addAll([from, to]);
  },
  sections(dirt, { paths }, change) {
    for (const { from, to } of differs(change) ? both(change) : [])
      for (const way of [wayKey(from, to), wayKey(to, from)])
        dirt.paths.addAll(paths.hash('covers').keys(way));
    if (change.before && change.after && change.before.km === change.after.km) return;
    dirt.network = true;
    for (const { from, to } of both(change)) dirt.junctions.addAll([from, to]);
  },
};

/** Notes what one write touches. Writes to maps that nothing is derived from touch nothing. */
export function touch(dirt: Dirt, railway: Railway, change: Change): void {
  const { map, key } = change;
  const { progress, positions, heard } = railway.facts;
  if (map === progress) dirt.forecasts.add(key);
  else if (map === heard) dirt.subjects.source.add(key);
  else if (map === positions) {
    dirt.strays.add(key);
    dirt.located.add(key);
  } else {
    const touches = TOUCHES[map.name as keyof Facts] as Touch<unknown> | undefined;
    dirt.beyondSightings ||= touches !== undefined;
    touches?.(dirt, railway, change);
  }
}
