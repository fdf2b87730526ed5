import type { Event } from '../../domain/events/schemas.ts';
import { date as dateSchema } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import { addDays, HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { Agenda } from './agenda.ts';
import { midnightOf, TIME_ZONE } from './clock.ts';
import { Controller } from './controller.ts';
import type { Day } from './day.ts';
import { Defects } from './defects.ts';
import { DriverDesk } from './driver-desk.ts';
import { scheduleIncidents } from './incidents.ts';
import { shareOfLines } from './lines.ts';
import { Network } from './network.ts';
import { dutyFields, tellAllocation, tellRailway, tellTimetable } from './plan-events.ts';
import { Railway } from './railway.ts';
import { Traffic } from './traffic.ts';
import { STORM_BREAKS, scheduleWeather, TREE_FALLS } from './weather.ts';

export interface SimulationOptions {
  /** The same seed gives the same events. The default is 1. */
  readonly seed?: number;
  /** Copies of the national network. A fraction takes that share of the lines. The default is 1. */
  readonly scale?: number;
  /** The first service day. The default is 2027-01-04. */
  readonly date?: string;
  /** Later days continue from where each unit stands. The default is 1. */
  readonly days?: number;
}

/** `plan` and `live` start afresh each time, and may be read in any order. */
export interface Simulation {
  readonly timeZone: typeof TIME_ZONE;
  /** The network, the fleet and the first day's plan. */
  plan(): Iterable<Event>;
  /** Everything after that, in order of `at`. A later day's plan comes in the evening before it, and its units in the night. */
  live(): Iterable<Event>;
  /** When these strike on the first day. */
  readonly landmarks: { readonly tree: Seconds; readonly storm: Seconds };
}

const MAX_SCALE = 50;
export const MAX_DAYS = 366;

/** The time of day at which tomorrow's trips and duties are told. */
const ROSTER_TIME = 21 * HOUR;
/** The time of day at which duties get their units: after the last train, and before the first. */
const PLAN_TIME = 3 * HOUR + 55 * MINUTE;

/** Simulated days on the Dutch network. Throws a {@link Refusal} if an option is out of range. */
export function simulate(options: SimulationOptions = {}): Simulation {
  const { seed = 1, scale = 1, date = '2027-01-04', days = 1 } = options;
  check({ seed, scale, date, days });
  const midnight = midnightOf(date);
  return {
    timeZone: TIME_ZONE,
    landmarks: { tree: midnight + TREE_FALLS, storm: midnight + STORM_BREAKS },

    *plan() {
      for (const railway of railways(seed, scale)) {
        const agenda = new Agenda();
        const day = railway.allocate(railway.roster(date));
        agenda.at(midnight + PLAN_TIME, () => {
          tellRailway(railway, agenda);
          tellTimetable(railway, day, agenda);
          tellAllocation(railway, day, agenda);
        });
        yield* agenda.run();
      }
    },

    live() {
      const agenda = new Agenda();
      for (const railway of railways(seed, scale)) {
        agenda.at(midnight + PLAN_TIME, () =>
          runDays(railway, railway.allocate(railway.roster(date)), days, agenda),
        );
      }
      return agenda.run();
    },
  };
}

function check({ seed, scale, date, days }: Required<SimulationOptions>): void {
  if (!Number.isSafeInteger(seed)) throw new Refusal(`seed must be a whole number (found ${seed})`);
  if (!(scale > 0 && scale <= MAX_SCALE)) {
    throw new Refusal(`scale must be above 0 and at most ${MAX_SCALE} (found ${scale})`);
  }
  if (!(Number.isInteger(days) && days >= 1 && days <= MAX_DAYS)) {
    throw new Refusal(`days must be a whole number from 1 to ${MAX_DAYS} (found ${days})`);
  }
  if (!dateSchema.safeParse(date).success || date < '1970' || date >= '3000') {
    throw new Refusal(`date must be a date such as 2027-01-04, from 1970 to 2999 (found ${date})`);
  }
}

function* railways(seed: number, scale: number): Generator<Railway> {
  let whole: Network | undefined;
  for (let copy = 1; copy <= scale; copy++) {
    whole ??= new Network(shareOfLines(1));
    yield new Railway(whole, seed, copy);
  }
  if (scale % 1 > 0) yield new Railway(new Network(shareOfLines(scale % 1)), seed, Math.ceil(scale));
}

function runDays(railway: Railway, day: Day, days: number, agenda: Agenda): void {
  const traffic = new Traffic(railway, day, agenda);
  traffic.start();
  const drivers = new DriverDesk(traffic);
  new Controller(traffic, drivers).start();
  scheduleIncidents(traffic, drivers);
  new Defects(traffic).start();
  scheduleWeather(traffic);
  if (days === 1) return;
  const date = addDays(day.date, 1);
  agenda.at(day.midnight + ROSTER_TIME, () => {
    const roster = railway.roster(date);
    agenda.tellAsPlan(railway.id(`plan-${date}`), () => {
      tellTimetable(railway, roster, agenda);
      for (const diagram of roster.diagrams) agenda.tell('duty.set', dutyFields(railway, date, diagram));
    });
    agenda.at(roster.midnight + PLAN_TIME, () => {
      const next = railway.allocate(roster);
      agenda.tellAsPlan(railway.id(`units-${date}`), () => tellAllocation(railway, next, agenda));
      runDays(railway, next, days - 1, agenda);
    });
  });
}
