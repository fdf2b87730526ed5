import { numberField, textField } from '../grid/fields.ts';
import type { Grid } from '../grid/grid.ts';
import { type Event, type EventOf, isPlanEvent } from './events/schemas.ts';
import { applyEvent } from './facts/apply.ts';
import { datedKey } from './facts/calls.ts';
import { type Applied, subjectOf, Unknown } from './facts/subjects.ts';
import type { Stamped } from './facts/types.ts';
import { retract } from './facts/updates.ts';
import type { Railway } from './railway.ts';
import { Refusal } from './refusal.ts';
import type { Settings } from './settings.ts';
import { DAY, HOUR, MINUTE, type Seconds, toIso, toSeconds, writtenOffset } from './time.ts';

/** Where an event came from, such as a file and line or a topic and offset. The engine only hands it back. */
export type Origin = Readonly<Record<string, string | number>>;

export interface Arrival {
  readonly event: Event;
  readonly origin?: Origin;
}

export interface Outcome {
  readonly arrival: Arrival;
  /** `superseded` is a repeat, or older than what was known. */
  readonly status: 'applied' | 'superseded' | 'waiting' | 'rejected';
  readonly reason?: string;
}

export interface Waiting extends Arrival {
  readonly awaits: string;
  /** On the wall clock. */
  readonly expiresAt: Seconds;
}

/** The clock and the counts, which a round of intake moves on. */
export interface Tally {
  /** 0 until the clock has been set. */
  now: Seconds;
  /** The UTC offset of the event that last moved the clock. */
  offset: Seconds;
  applied: number;
  rejected: number;
  held: number;
  sweptAt: Seconds;
  clock?: Settings['clock'];
}

export interface Round {
  readonly tally: Tally;
  readonly wall: Seconds;
  readonly outcomes: Outcome[];
}

const AHEAD_OF_WALL = 5 * MINUTE;
const BEYOND_PLAN = 48 * HOUR;
const ACTIVATION_WAIT = 30 * DAY;

/** What an activation waits for, when it has overtaken some of its plan's events. */
const WHOLE_PLANS = { name: 'wholePlans' };

/** Lets events in: drops repeats, guards the clock, and holds those that came before their subject. */
export class Intake {
  readonly waiting;
  /** By event id, with the trip from which a retraction would take it back. */
  readonly seen;
  /** The plans that have been activated. */
  readonly plans;
  readonly #grid: Grid;
  readonly #railway: Railway;

  constructor(grid: Grid, railway: Railway) {
    this.#grid = grid;
    this.#railway = railway;
    this.seen = grid.map<Stamped & { readonly tripKey?: string; readonly final?: true }>('seen')();
    this.plans = grid.map<Stamped>('plans')();
    this.waiting = grid.map<Waiting>('waiting')({
      fields: {
        type: textField((waiting) => waiting.event.type),
        date: textField(({ event }) => ('date' in event ? event.date : undefined)),
        awaits: textField((waiting) => waiting.awaits),
        expiresAt: numberField((waiting) => waiting.expiresAt),
      },
      hash: ['awaits', 'date'],
      sorted: ['expiresAt'],
    });
  }

  take(arrival: Arrival, round: Round): void {
    const { id } = arrival.event;
    if (id != null && this.seen.get(id)) conclude(round, arrival, 'superseded', `id ${id} was seen before`);
    else this.#attempt(arrival, round);
  }

  /** Rejects the events that have waited too long. */
  expire(round: Round): void {
    for (const key of this.waiting.sorted('expiresAt').keys(undefined, round.wall)) {
      const waiting = this.#release(key);
      conclude(
        round,
        waiting,
        'rejected',
        `${describeWait(waiting.awaits)}, and the time to wait for it is over`,
      );
    }
  }

  #attempt(arrival: Arrival, round: Round): void {
    const { event } = arrival;
    try {
      const applied = this.#grid.transact(() => this.#apply(event, round));
      conclude(round, arrival, applied ? 'applied' : 'superseded');
    } catch (error) {
      if (error instanceof Unknown) this.#hold(arrival, error.subject, round);
      else if (error instanceof Refusal)
        conclude(round, arrival, 'rejected', `${event.type}: ${error.message}`);
      else throw error;
      return;
    }
    const subject = this.waiting.size > 0 ? this.#subjectSetBy(event) : undefined;
    if (subject !== undefined) this.#retry(subject, round);
  }

  #apply(event: Event, { tally, wall }: Round): Applied {
    const { facts, settings } = this.#railway;
    const at = toSeconds(event.at);
    if (settings.clock === 'wall' && at > wall + AHEAD_OF_WALL) {
      throw new Refusal(`at is over 5 minutes ahead of the wall clock, ${toIso(Math.floor(wall))}`);
    }
    if (event.plan != null && event.type !== 'plan.activated' && !this.plans.get(event.plan)) {
      throw new Unknown(subjectOf(this.plans, event.plan));
    }

    let applied = true;
    if (event.type === 'plan.activated') this.#activate(event, at);
    else if (event.type === 'event.retracted') applied = this.#retract(event.event, tally.now);
    else applied = applyEvent(facts, event, at);
    this.#remember(event, Math.max(tally.now, Math.min(at, wall)));

    if (settings.clock !== 'wall') this.#follow(event, at, tally);
    return applied;
  }

  /** Moves the event clock on, but never far beyond the plan, where it would end every conflict. */
  #follow(event: Event, at: Seconds, tally: Tally): void {
    const { facts, settings } = this.#railway;
    const firstTrip = event.type === 'trip.set' && facts.trips.size === 1;
    if (at <= tally.now && !firstTrip) return;
    const lastArrival = (facts.trips.sorted('arrival').highest() as Seconds | undefined) ?? Infinity;
    if (at > lastArrival + BEYOND_PLAN) {
      if (isPlanEvent(event)) return;
      throw new Refusal(`at is over 48 hours after the known plan's last arrival, ${toIso(lastArrival)}`);
    }
    // Before the first trip there was no plan to hold a stamp against, so a wrong one may have set the clock.
    if (settings.clock !== 'events' || (at <= tally.now && tally.now <= lastArrival + BEYOND_PLAN)) return;
    tally.now = at;
    tally.offset = writtenOffset(event.at);
    tally.sweptAt = Math.min(tally.sweptAt, at);
  }

  #activate({ plan, events }: EventOf<'plan.activated'>, at: Seconds): void {
    if (!this.plans.get(plan) && this.#held(subjectOf(this.plans, plan)).size < (events ?? 0)) {
      throw new Unknown(subjectOf(WHOLE_PLANS, plan));
    }
    this.plans.set(plan, { at });
  }

  #held(subject: string): ReadonlySet<string> {
    return this.waiting.hash('awaits').keys(subject);
  }

  /** Tries again, in order of arrival, the events that wait for a subject. */
  #retry(subject: string, round: Round): void {
    for (const key of [...this.#held(subject)].sort()) this.take(this.#release(key), round);
  }

  #remember(event: Event, at: Seconds): void {
    if (event.id == null) return;
    const live = 'trip' in event && !isPlanEvent(event) && event.type !== 'trip.retimed';
    this.seen.set(event.id, live ? { at, tripKey: datedKey(event.date, event.trip) } : { at, final: true });
  }

  /** An event that is retracted before it arrives is dropped then, as a repeat. */
  #retract(id: string, now: Seconds): Applied {
    const known = this.seen.get(id);
    if (known?.final) throw new Refusal(`event ${id} is not a report, an actual or a cancellation`);
    this.seen.set(id, { at: known?.at ?? now });
    if (known?.tripKey === undefined) return known === undefined;
    retract(this.#railway.facts, known.tripKey, id);
    return true;
  }

  #hold(arrival: Arrival, awaits: string, round: Round): void {
    const { maxWaiting, waitSeconds } = this.#railway.settings;
    const { event, origin } = arrival;
    if (this.waiting.size >= maxWaiting) {
      conclude(
        round,
        arrival,
        'rejected',
        `${describeWait(awaits)}, and ${maxWaiting} events are waiting already`,
      );
      return;
    }
    const expiresAt = round.wall + (awaits.startsWith(`${this.plans.name}/`) ? ACTIVATION_WAIT : waitSeconds);
    this.waiting.set(String(++round.tally.held).padStart(15, '0'), { event, origin, awaits, expiresAt });
    round.outcomes.push({ arrival, status: 'waiting', reason: describeWait(awaits) });
    if (event.plan == null || awaits !== subjectOf(this.plans, event.plan)) return;
    const whole = subjectOf(WHOLE_PLANS, event.plan);
    const counts = this.waiting
      .values(this.#held(whole))
      .map(({ event }) => ('events' in event && event.events) || 0);
    if (counts.some((count) => count <= this.#held(awaits).size)) this.#retry(whole, round);
  }

  #release(key: string): Waiting {
    const waiting = this.waiting.get(key) as Waiting;
    this.waiting.delete(key);
    return waiting;
  }

  #subjectSetBy(event: Event): string | undefined {
    const { trips, duties } = this.#railway.facts;
    if (event.type === 'trip.set') return subjectOf(trips, datedKey(event.date, event.trip));
    if (event.type === 'duty.set') return subjectOf(duties, datedKey(event.date, event.duty));
    return event.type === 'plan.activated' ? subjectOf(this.plans, event.plan) : undefined;
  }
}

export function conclude(round: Round, arrival: Arrival, status: Outcome['status'], reason?: string): void {
  if (status === 'rejected') round.tally.rejected++;
  else round.tally.applied++;
  round.outcomes.push({ arrival, status, reason });
}

export function describeWait(subject: string): string {
  const [map, ...key] = subject.split('/');
  if (map === WHOLE_PLANS.name) return `not all events of plan ${key.join('/')} have come`;
  if (map === 'plans') return `plan ${key.join('/')} has not been activated`;
  return `${map === 'trips' ? 'trip' : 'duty'} ${key.slice(1).join('/')} of ${key[0]} is not known`;
}
