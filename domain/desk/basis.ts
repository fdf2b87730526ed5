import { hash } from 'node:crypto';
import type { Proposal } from '../../grid/grid.ts';
import type { Run } from '../derived/types.ts';
import type { Engine, Result } from '../engine.ts';
import type { Basis } from '../events/envelope.ts';
import type { Event } from '../events/schemas.ts';
import { departureFrom } from '../facts/calls.ts';
import { awaitsActual } from '../overdue.ts';
import type { Railway } from '../railway.ts';
import { Refusal } from '../refusal.ts';
import type { Arrival } from '../round.ts';
import type { Seconds } from '../time.ts';

const DIGEST_HALF = 8;

/** Whether an event says what its author saw. Its command then applies whole or not at all. */
export function isGuarded(event: Event): boolean {
  return event.basis != null || ('versions' in event && event.versions != null);
}

/** What changes that were tried, and undone again, rest on. */
export function basisOf({ railway, now }: Engine, { changes, result }: Proposal<Result>): Basis {
  const rotations = new Set<string>();
  const departures: Basis['departures'] = [];
  const crews = new Set<string>();
  for (const { map, key, before, after } of changes) {
    if (map === railway.facts.crewDuties) crews.add(key);
    if (map !== railway.runs) continue;
    const [old, run] = [before, after] as (Run | undefined)[];
    const hop = old && run ? old.formations.findIndex((_, hop) => workOn(old, hop) !== workOn(run, hop)) : 0;
    if (hop < 0) continue;
    for (const { rotation } of [...(old?.pieces ?? []), ...(run?.pieces ?? [])]) rotations.add(rotation);
    if (old && !hasLeft(railway, key, hop, now)) departures.push([key, hop]);
  }
  const idsOf = (wanted: string): string[] =>
    result.changes.flatMap(({ change, conflict }) => (change === wanted ? conflict.id : []));
  return {
    rotations: Array.from(rotations, (key) => [key, digestOf(railway, key)]),
    departures,
    opens: idsOf('opened'),
    closes: idsOf('closed'),
    crews: Array.from(crews, (key) => [key, crewDigestOf(railway, key)]),
  };
}

/** Applies events all or not at all, and only while their basis holds. */
export function decide(engine: Engine, arrivals: readonly Arrival[], wall: Seconds): Result {
  const events = new Set(arrivals.map(({ event }) => event));
  const bases = [...events].flatMap((event) =>
    event.basis && !engine.intake.isRepeat(event) ? event.basis : [],
  );
  try {
    for (const basis of bases) insist(engine, basis);
    return engine.grid.transact(() => {
      const result = engine.submit(arrivals, wall);
      const last = new Map(result.outcomes.map((outcome) => [outcome.arrival.event, outcome]));
      for (const [event, { status, reason }] of last) {
        const fails = status === 'rejected' || (status === 'waiting' && bases.length > 0);
        if (fails && events.has(event)) throw new Refusal(reason);
      }
      if (bases.length > 0) refuseSurprises(result, new Set(bases.flatMap(({ opens }) => opens)));
      return result;
    });
  } catch (error) {
    if (error instanceof Refusal) return engine.reject(arrivals, error.message);
    throw error;
  }
}

/** Forecasts move all the time, so only a critical conflict that nobody foresaw makes a trial stale. */
function refuseSurprises({ changes }: Result, foreseen: ReadonlySet<string>): void {
  for (const { change, conflict } of changes) {
    if (change !== 'opened' || conflict.severity !== 'critical' || foreseen.has(conflict.id)) continue;
    throw new Refusal(
      `stale: it would now open a conflict that it did not when it was tried. ${conflict.message}`,
    );
  }
}

function insist(engine: Engine, { rotations, departures, crews = [], closes = [] }: Basis): void {
  const { railway, now } = engine;
  for (const [key, digest] of rotations) {
    const present = digestOf(railway, key);
    if (present === digest) continue;
    const rotation = railway.rotations.get(key);
    const subject = key.startsWith('\n') ? `duty ${key.slice(key.indexOf('/') + 1)}` : `unit ${key}`;
    if (digest.startsWith(present.slice(0, DIGEST_HALF)))
      throw new Refusal(
        `stale: a blockage or a driver's absence on the way of ${subject} has changed since this was tried`,
      );
    const last = rotation?.decisions.at(-1);
    const who = last?.by
      ? `; the last decision on it was by ${last.by}, at ${engine.words().time(last.at)}`
      : '';
    throw new Refusal(`stale: the work or fitness of ${subject} has changed since this was tried${who}`);
  }
  for (const [key, digest] of crews) {
    if (crewDigestOf(railway, key) === digest) continue;
    const crewDuty = key.slice(key.indexOf('/') + 1);
    throw new Refusal(
      `stale: the work or availability of driver ${crewDuty} has changed since this was tried`,
    );
  }
  for (const [key, call] of departures) {
    const trip = railway.facts.trips.get(key);
    if (!trip || !hasLeft(railway, key, call, now)) continue;
    const say = engine.words();
    throw new Refusal(
      `stale: ${say.train(trip)} has left ${say.station(trip.stations[call])} since this was tried`,
    );
  }
  if (closes.length > 0 && !closes.some((id) => engine.conflicts.open.get(id)))
    throw new Refusal('stale: the conflicts that it would close have gone since this was tried');
}

/** When a hop is planned to leave and who runs it; nothing if it is cancelled. */
function workOn({ formations, planned, drivers }: Run, hop: number): string | undefined {
  const rotations = formations[hop]?.pieces.map(({ rotation }) => rotation);
  const crew = drivers.flatMap(({ crewDuty, from, to }) => (from <= hop && hop < to ? crewDuty : []));
  return rotations && [planned[departureFrom(hop)], ...rotations.sort(), ...crew.sort()].join();
}

function crewDigestOf({ crews }: Railway, key: string): string {
  const { pieces = [], absences = [] } = crews.get(key) ?? {};
  const work = pieces.map(({ tripKey, from, to, departure }) => [tripKey, from, to, departure]);
  const away = absences.map(({ start, end }) => [start, end]);
  return hash('sha256', JSON.stringify([work, away])).slice(0, 2 * DIGEST_HALF);
}

/** One half for a unit's work and fitness, and one for what stands in its way. */
function digestOf({ rotations, runs, facts }: Railway, key: string): string {
  const pieces = rotations.get(key)?.pieces ?? [];
  const work = pieces.map(({ tripKey, dutyKey, departure, arrival }) => [
    tripKey,
    dutyKey,
    departure,
    arrival,
  ]);
  const defects = facts.defects.find('unit', key).flatMap(({ effect }) => (effect === 'none' ? [] : effect));
  const hindrances = runs
    .values(pieces.map(({ tripKey }) => tripKey))
    .map(({ obstacles, drivers }) => [
      obstacles.map(({ hop, blockage: { start, end } }) => [hop, start, end]),
      drivers.flatMap(({ absences }) => absences.map(({ start, end }) => [start, end])),
    ]);
  return [[work, defects.sort(), facts.units.get(key)?.restart], hindrances]
    .map((half) => hash('sha256', JSON.stringify(half)).slice(0, DIGEST_HALF))
    .join('');
}

/** Where actuals are to be expected, only an actual says that a train has left. */
export function hasLeft(railway: Railway, tripKey: string, call: number, now: Seconds): boolean {
  const forecast = railway.forecasts.get(tripKey);
  const moment = departureFrom(call);
  if (!forecast || forecast.lastActual >= moment) return forecast !== undefined;
  const pieces = railway.runs.get(tripKey)?.formations[call]?.pieces ?? [];
  return forecast.times[moment] < now && !awaitsActual(railway, tripKey, { moment, pieces });
}
