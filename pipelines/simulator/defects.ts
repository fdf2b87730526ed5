import type { EventOf } from '../../domain/events/schemas.ts';
import { HOUR, MINUTE } from '../../domain/time.ts';
import { localTime } from './clock.ts';
import { type Duty, isThrough, type Unit } from './day.ts';
import { orientationFields } from './plan-events.ts';
import { takeSpare } from './railway.ts';
import type { Random } from './random.ts';
import type { Traffic } from './traffic.ts';

type Fault = Pick<EventOf<'defect.reported'>, 'effect' | 'text' | 'cab'>;

const HARMLESS: readonly Fault[] = [
  { effect: 'not-leading', cab: 'A', text: 'Broken wiper' },
  { effect: 'not-leading', cab: 'B', text: 'Headlight out' },
  { effect: 'none', text: 'Toilet out of order' },
  { effect: 'none', text: 'One door locked out of use' },
  { effect: 'none', text: 'Heating failed in one carriage' },
  { effect: 'none', text: 'Passenger displays blank' },
  { effect: 'none', text: 'Graffiti' },
];

const SERIOUS: readonly Fault[] = [
  { effect: 'out-of-service', text: 'Doors do not lock' },
  { effect: 'out-of-service', text: 'Cracked windscreen' },
  { effect: 'immobile', text: 'Brakes do not release' },
];

/** The share of duties that meet each kind of defect in a day. */
const HARMLESS_SHARE = 0.08;
const SERIOUS_SHARE = 0.012;

/** Defects turn up through the day, and are all mended by the night. */
export class Defects {
  readonly #traffic: Traffic;
  readonly #random: Random;
  #count = 0;

  constructor(traffic: Traffic) {
    this.#traffic = traffic;
    this.#random = traffic.railway.random('defects', traffic.day.date);
  }

  start(): void {
    const { duties } = this.#traffic.day;
    this.#scatter(HARMLESS_SHARE, () => this.#report(this.#random.pick(duties).unit, HARMLESS));
    this.#scatter(SERIOUS_SHARE, () => this.#breakDown());
  }

  #scatter(share: number, action: () => void): void {
    const { agenda, day } = this.#traffic;
    for (let left = day.duties.length * share; left > 0; left--) {
      agenda.at(day.midnight + this.#random.between(6 * HOUR, 21 * HOUR), action);
    }
  }

  #report(unit: Unit, faults: readonly Fault[]): string {
    const { agenda, day, railway } = this.#traffic;
    const defect = railway.id(`defect-${day.date}-${++this.#count}`);
    const fault = this.#random.pick(faults);
    agenda.tell('defect.reported', { defect, unit: railway.id(unit.number), ...fault });
    // A fitter meets a unit with a faulty cab on its way.
    const [least, most] = fault.effect === 'not-leading' ? [10 * MINUTE, 30 * MINUTE] : [HOUR, 4 * HOUR];
    agenda.at(agenda.now + this.#random.between(least, most), () =>
      agenda.tell('defect.cleared', { defect }),
    );
    return defect;
  }

  /** A unit fails while it turns, and a spare at that station takes over its duty. */
  #breakDown(): void {
    const { agenda, day, railway } = this.#traffic;
    for (const duty of this.#random.sample(day.duties, day.duties.length)) {
      const { unit, last } = duty;
      const spare = last && this.#isTurning(duty) && takeSpare(day.spares, unit.type, unit.station);
      if (!spare) continue;
      const cause = { kind: 'defect', id: this.#report(unit, SERIOUS) };
      duty.freeAt = agenda.now + this.#random.between(4 * MINUTE, 12 * MINUTE);
      duty.cause = cause;
      agenda.at(duty.freeAt, () => {
        duty.unit = spare;
        const after = localTime(last.arrival);
        agenda.tell('duty.assigned', {
          duty: duty.id,
          date: day.date,
          unit: railway.id(spare.number),
          after,
          cause,
        });
        const [next] = duty.hops;
        if (next) agenda.tell('unit.oriented', orientationFields(railway, day.date, spare, next));
        this.#traffic.dispatch(duty);
      });
      return;
    }
  }

  #isTurning({ movement, last, freeAt, hops: [next] }: Duty): boolean {
    const { now } = this.#traffic.agenda;
    if (movement || !last || !next || freeAt > now) return false;
    return !isThrough(last, next) && next.departure < now + 30 * MINUTE;
  }
}
