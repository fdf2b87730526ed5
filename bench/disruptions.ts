import type { Cause, Conflict } from '../domain/conflict.ts';
import { Engine } from '../domain/engine.ts';
import { parseEvent } from '../domain/events/parse.ts';
import type { Event } from '../domain/events/schemas.ts';
import { arrivalAt, departureFrom } from '../domain/facts/calls.ts';
import { HOUR, MINUTE, type Seconds, toSeconds } from '../domain/time.ts';
import type { ChangeSet } from '../grid/grid.ts';
import { Random } from '../pipelines/simulator/random.ts';
import { simulate } from '../pipelines/simulator/simulate.ts';

export const KINDS = ['delay', 'failed unit', 'blockage', 'cancellation', 'sick driver'] as const;

export interface Disruption {
  readonly kind: (typeof KINDS)[number];
  /** The disruption stands in it until the next one is asked for. */
  readonly engine: Engine;
  readonly conflicts: readonly Conflict[];
}

/** A simulated day, which can be played up to any time. */
export function playedDay(seed: number, scale: number) {
  const { plan, live, timeZone, landmarks } = simulate({ seed, scale });
  const engine = new Engine({ timeZone });
  engine.apply(plan());
  const events = live()[Symbol.iterator]();
  let next = events.next();
  function playTo(time: Seconds): void {
    const due: Event[] = [];
    for (; !next.done && toSeconds(next.value.at) <= time; next = events.next()) due.push(next.value);
    engine.apply(due);
    engine.tick(time);
  }
  return { engine, playTo, landmarks };
}

export function conflictsOf({ conflicts }: Engine, follows: (cause: Cause) => boolean): Conflict[] {
  return conflicts.open.values().flatMap(({ conflict }) => (follows(conflict.cause) ? conflict : []));
}

/** Disruptions of each kind in turn, from 07:00 to 20:00 of a running day. One that opens no conflict is drawn again. */
export function* disruptions(seed: number, scale: number, count: number): Generator<Disruption> {
  const { engine, playTo } = playedDay(seed, scale);
  const random = new Random('disruptions', seed);
  for (let index = 0; index < count; index++) {
    playTo(toSeconds('2027-01-04T07:00:00+01:00') + Math.floor((13 * HOUR * index) / count));
    const kind = KINDS[index % KINDS.length];
    for (let conflicts: Conflict[] = []; conflicts.length === 0;) {
      const fields = { ...draw(engine, kind, random), at: engine.iso(engine.now), cause: 'drill' };
      const proposal = engine.grid.propose(() => engine.apply([parseEvent(fields)]));
      engine.grid.commit(proposal);
      conflicts = conflictsOf(engine, ({ id }) => id === 'drill');
      if (conflicts.length > 0) yield { kind, engine, conflicts };
      undo(engine, proposal.changes);
    }
  }
}

export function undo({ grid }: Engine, changes: ChangeSet): void {
  grid.transact(() => {
    for (const { map, key, before } of changes) map.set(key, before);
  });
}

/** Something that befalls a passenger train which has a hop to begin within half an hour. */
function draw(engine: Engine, kind: Disruption['kind'], random: Random): object {
  const { now, railway } = engine;
  const ahead = railway.runs.values([...railway.runs.keys()].sort()).flatMap((run) => {
    const times = railway.forecasts.get(run.key)?.times ?? [];
    const call = run.formations.findIndex((formation, hop) => formation && times[departureFrom(hop)] > now);
    return call < 0 || run.trip.empty || times[arrivalAt(call)] > now + HOUR / 2 ? [] : { run, call };
  });
  const { run, call } = random.pick(ahead);
  const { trip, date, stations } = run.trip;
  switch (kind) {
    case 'delay':
      return { type: 'trip.delayed', trip, date, call, delay: random.between(5, 45) * MINUTE };
    case 'failed unit': {
      const unit = run.formations[call]?.pieces[0]?.unit ?? 'none';
      return {
        type: 'defect.reported',
        defect: 'drill',
        unit,
        effect: random.pick(['out-of-service', 'immobile']),
      };
    }
    case 'blockage': {
      const [start, end] = [now, now + random.between(20, 120) * MINUTE].map((time) => engine.iso(time));
      return {
        type: 'blockage.set',
        blockage: 'drill',
        from: stations[call],
        to: stations[call + 1],
        start,
        end,
      };
    }
    case 'cancellation':
      return { type: 'trip.cancelled', trip, date, from: call };
    case 'sick driver': {
      const crewDuty = run.drivers.find(({ from, to }) => from <= call && call < to)?.crewDuty ?? 'drill';
      const start = engine.iso(run.planned[departureFrom(call)]);
      return { type: 'crew.unavailable', crewDuty, date, start, legs: [{ trip, from: call }] };
    }
  }
}
