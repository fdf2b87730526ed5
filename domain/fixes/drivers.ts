import { compareText, destinationOf } from '../derived/rotations.ts';
import type { Crew, Piece, Run } from '../derived/types.ts';
import { arrivalAt, datedKey, departureFrom } from '../facts/calls.ts';
import type { CrewDuty } from '../facts/types.ts';
import { type Railway, samePlace } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { forecastFor, hasLeft, piecesOn } from './hops.ts';
import type { Order, Scene } from './move.ts';

/** A running stretch of a trip that one driver works. */
export interface Stint {
  readonly run: Run;
  readonly from: number;
  readonly to: number;
  readonly travels?: boolean;
}

/** A crew duty, parted at the point from which it may change. */
export interface Roster extends Pick<CrewDuty, 'crewDuty' | 'date'>, Pick<Crew, 'absences'> {
  readonly done: readonly Stint[];
  readonly ahead: readonly Stint[];
}

export const startOf = ({ run, from }: Stint): string => run.trip.stations[from];
export const endOf = ({ run, to }: Stint): string => run.trip.stations[to];
export const departureOf = ({ run, from }: Stint): Seconds => run.planned[departureFrom(from)];
export const arrivalOf = ({ run, to }: Stint): Seconds => run.planned[arrivalAt(to)];

export const expectedArrival = (railway: Railway, { run, to }: Stint): Seconds =>
  forecastFor(railway, run).times[arrivalAt(to)];

function rosterOf({ facts, crews, runs }: Railway, key: string, parting: number): Roster {
  const { crewDuty, date } = facts.crewDuties.get(key) as CrewDuty;
  const { pieces, absences } = crews.get(key) as Crew;
  const stints = pieces.map(({ tripKey, from, to, travels }) => ({
    run: runs.get(tripKey) as Run,
    from,
    to,
    travels,
  }));
  return { crewDuty, date, absences, done: stints.slice(0, parting), ahead: stints.slice(parting) };
}

/** The work that a crew conflict is about and, unless it is in no crew duty any more, whose it is. */
export function workAtStake(scene: Scene): { work: readonly Stint[]; own?: Roster } | undefined {
  const { railway, conflict, place } = scene;
  if (!conflict.kind.startsWith('crew-') || !place || hasLeft(scene, place)) return undefined;
  const { run, call } = place;
  const covers = (hop: number) => (range: Pick<Piece, 'from' | 'to'>) => range.from <= hop && hop < range.to;
  const linked = run.crewLinks.find(({ b }) => b.from === call)?.b.dutyKey;
  for (const key of linked ? [linked] : railway.facts.crewDuties.hash('tripKey').keys(run.key)) {
    const pieces = railway.crews.get(key)?.pieces ?? [];
    const index = pieces.findIndex((piece) => piece.tripKey === run.key && covers(call)(piece));
    if (index < 0) continue;
    const roster = rosterOf(railway, key, index);
    const [stint, ...later] = roster.ahead;
    const done = stint.from < call ? [...roster.done, { ...stint, to: call }] : roster.done;
    const ahead = [{ run, from: call, to: stint.to }, ...later];
    return { work: ahead, own: { ...roster, done, ahead } };
  }
  let to = call;
  while (run.formations[to] && !run.drivers.some(covers(to))) to++;
  return to > call ? { work: [{ run, from: call, to }] } : undefined;
}

/** The other drivers who are planned to be between two trains where a stint starts, and those with no work at all. */
export function driversAt(scene: Scene, stint: Stint, own: Roster | undefined): Roster[] {
  const { railway } = scene;
  const [station, time] = [startOf(stint), departureOf(stint)];
  const ownKey = own && datedKey(own.date, own.crewDuty);
  const found: Roster[] = [];
  for (const key of railway.crews.keys()) {
    const { pieces } = railway.crews.get(key) as Crew;
    const last = pieces.findLastIndex(({ arrival }) => arrival <= time);
    const isThere =
      last < 0
        ? railway.facts.crewDuties.get(key)?.legs.length === 0 && key.startsWith(stint.run.trip.date)
        : samePlace(railway, destinationOf(pieces[last]), station);
    if (isThere && key !== ownKey) found.push(rosterOf(railway, key, last + 1));
  }
  return found
    .filter(({ ahead: [next] }) => !next || !hasLeft(scene, { run: next.run, call: next.from }))
    .sort((a, b) => compareText(a.crewDuty, b.crewDuty));
}

/** Whether the plan leaves a driver time to go from one stint to another. One who stays on a unit needs none. */
export function connects(railway: Railway, a: Stint | undefined, b: Stint | undefined): boolean {
  if (!a || !b) return true;
  const leaving = piecesOn(b.run, b.from).map(({ rotation }) => rotation);
  const staysOn = piecesOn(a.run, a.to - 1).some(({ rotation }) => leaving.includes(rotation));
  const ready = arrivalOf(a) + (staysOn ? 0 : railway.settings.crewSeconds);
  return ready <= departureOf(b) && samePlace(railway, endOf(a), startOf(b));
}

export function isAway({ absences }: Roster, stint: Stint): boolean {
  return absences.some(({ start, end }) => departureOf(stint) < end && start < arrivalOf(stint));
}

/** Sets a crew duty again, with what it has done and other work after that. */
export function reroster({ crewDuty, date, done }: Roster, ahead: readonly Stint[]): Order {
  const legs = [...done, ...ahead].map(({ run: { trip }, from, to, travels }) => ({
    trip: trip.trip,
    date: trip.date,
    from,
    to,
    ...(travels && { travels }),
  }));
  return { type: 'crew-duty.set', crewDuty, date, legs };
}
