import type { Grid } from '../grid/grid.ts';
import { followEvent, refuseFuture } from './clock.ts';
import type { Marks } from './desk/marks.ts';
import { isDeskEvent } from './events/desk.ts';
import { type Event, type EventOf, isPlanEvent } from './events/schemas.ts';
import { applyEvent } from './facts/apply.ts';
import { datedKey } from './facts/calls.ts';
import { noteHeard } from './facts/sources.ts';
import { type Applied, subjectOf, Unknown } from './facts/subjects.ts';
import type { Stamped } from './facts/types.ts';
import { retract } from './facts/updates.ts';
import type { Railway } from './railway.ts';
import { Refusal } from './refusal.ts';
import { type Arrival, conclude, type Outcome, type Round } from './round.ts';
import { DAY, type Seconds, toSeconds } from './time.ts';
import { declareWaiting, describeWait, type Waiting, WHOLE_PLANS } from './waiting.ts';

const ACTIVATION_WAIT = 30 * DAY;

interface Seen extends Stamped {
  /** The trip from which a retraction would take it back. */
  readonly tripKey?: string;
  /** It cannot be retracted. */
  readonly final?: true;
  /** Only its retraction has been seen. */
  readonly awaited?: true;
}

function isRetractable(event: Event): event is Event & { trip: string; date: string } {
  return event.type.startsWith('trip.') && !isPlanEvent(event) && event.type !== 'trip.retimed';
}

/** Lets events in: drops repeats, guards the clock, and holds those that came before their subject. */
export class Intake {
  readonly waiting;
  /** By event id. */
  readonly seen;
  /** The plans that have been activated. */
  readonly plans;
  readonly #grid: Grid;
  readonly #railway: Railway;
  readonly #marks: Marks;

  constructor(grid: Grid, railway: Railway, marks: Marks) {
    this.#marks = marks;
    this.#grid = grid;
    this.#railway = railway;
    this.seen = grid.map<Seen>('seen')();
    this.plans = grid.map<Stamped>('plans')();
    this.waiting = declareWaiting(grid);
  }

  take(arrival: Arrival, round: Round): void {
    const { event } = arrival;
    if (this.isRepeat(event)) conclude(round, arrival, 'superseded', `id ${event.id} was seen before`);
    else if (event.type === 'plan.activated') this.#attemptWhole(arrival, event.plan, round);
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

  isRepeat(event: Event): boolean {
    if (event.id == null) return false;
    const seen = this.seen.get(event.id);
    return (
      (seen && (!seen.awaited || isRetractable(event))) || this.waiting.hash('id').keys(event.id).size > 0
    );
  }

  /** A plan with a faulty event changes nothing. That event is rejected, and the others go on waiting. */
  #attemptWhole(activation: Arrival, plan: string, round: Round): void {
    const trial: Round = { ...round, tally: { ...round.tally }, outcomes: [] };
    let faults: Outcome[] = [];
    try {
      this.#grid.transact(() => {
        this.#attempt(activation, trial);
        faults = trial.outcomes.filter(
          ({ status, arrival }) =>
            status === 'rejected' && arrival !== activation && arrival.event.plan === plan,
        );
        if (faults.length > 0) throw new Refusal();
      });
      Object.assign(round.tally, trial.tally);
      for (const outcome of trial.outcomes) round.outcomes.push(outcome);
    } catch (error) {
      if (faults.length === 0) throw error;
      const reasons = new Map(faults.map(({ arrival, reason }) => [arrival.event, reason]));
      for (const key of [...this.#held(subjectOf(this.plans, plan))].sort()) {
        const reason = reasons.get((this.waiting.get(key) as Waiting).event);
        if (reason) conclude(round, this.#release(key), 'rejected', reason);
      }
      conclude(
        round,
        activation,
        'rejected',
        `plan ${plan} is not activated, because of ${faults[0].reason}`,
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
    if (settings.clock === 'wall') refuseFuture(at, wall);
    if (event.plan != null && event.type !== 'plan.activated' && !this.plans.get(event.plan)) {
      throw new Unknown(subjectOf(this.plans, event.plan));
    }

    let applied = true;
    if (event.type === 'plan.activated') this.#activate(event, at);
    else if (event.type === 'event.retracted') applied = this.#retract(event.event, tally.now);
    else if (isDeskEvent(event)) applied = this.#marks.apply(event, at);
    else applied = applyEvent(facts, event, at);
    noteHeard(facts, event, at);
    this.#remember(event, Math.max(tally.now, Math.min(at, wall)));

    if (settings.clock !== 'wall') followEvent(this.#railway, event, at, tally);
    return applied;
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
    this.seen.set(
      event.id,
      isRetractable(event) ? { at, tripKey: datedKey(event.date, event.trip) } : { at, final: true },
    );
  }

  /** A report that is retracted before it arrives is dropped then, as a repeat. */
  #retract(id: string, now: Seconds): Applied {
    const known = this.seen.get(id);
    const held = this.waiting.find('id', id);
    if (known?.final || held.some(({ event }) => !isRetractable(event)))
      throw new Refusal(`event ${id} is not a report, an actual or a cancellation`);
    if (!known) this.seen.set(id, { at: now, awaited: true });
    if (known?.tripKey === undefined) return known === undefined;
    this.seen.set(id, { at: known.at });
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
    const { trips, duties, crewDuties } = this.#railway.facts;
    if (event.type === 'trip.set' || event.type === 'trip.stated')
      return subjectOf(trips, datedKey(event.date, event.trip));
    if (event.type === 'duty.set') return subjectOf(duties, datedKey(event.date, event.duty));
    if (event.type === 'crew-duty.set') return subjectOf(crewDuties, datedKey(event.date, event.crewDuty));
    return event.type === 'plan.activated' ? subjectOf(this.plans, event.plan) : undefined;
  }
}
