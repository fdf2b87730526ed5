import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { localTime } from './clock.ts';
import { type Cause, type Duty, type Hop, isThrough, legsOf, NO_DUTIES } from './day.ts';
import type { DriverDesk } from './driver-desk.ts';
import { type Exchange, exchangeOf, loopOf } from './short-turns.ts';
import type { Blockage, Traffic } from './traffic.ts';

const ROUND = 6 * MINUTE;
/** Duties are swapped this long after the cancellation, and within the round, so swaps keep their order. */
const SWAP_LAG = 4 * MINUTE;
const LOOK_AHEAD = 40 * MINUTE;
/** A delay up to this is left to the timetable's slack. */
const BEARABLE = 15 * MINUTE;

/** Looks over the railway every few minutes, and turns trains short of blockages and to make up time. */
export class Controller {
  readonly #traffic: Traffic;
  readonly #drivers: DriverDesk;

  constructor(traffic: Traffic, drivers: DriverDesk) {
    this.#drivers = drivers;
    this.#traffic = traffic;
  }

  start(): void {
    const { agenda, day, blockages } = this.#traffic;
    agenda.every(ROUND, day.midnight + 6 * HOUR, day.midnight + 24 * HOUR, () => {
      for (const blockage of blockages) this.#turnShortOf(blockage);
      for (const duty of day.duties) this.#makeUpTime(duty);
      agenda.at(agenda.now + SWAP_LAG, () => this.#drivers.replan());
    });
  }

  #turnShortOf({ section, end, cause }: Blockage): void {
    const { agenda, day } = this.#traffic;
    if (end - agenda.now < BEARABLE) return;
    const isNear = (hop: Hop): boolean =>
      hop.departure < end + BEARABLE && hop.stage.path.sections.includes(section);
    const hops = [...new Set(day.duties.flatMap((duty) => duty.hops.filter(isNear)))];
    const horizon = Math.min(agenda.now + LOOK_AHEAD, end - BEARABLE);
    for (const hop of hops.sort((a, b) => a.departure - b.departure)) {
      const [duty] = hop.duties;
      if (!duty || hop.departure >= horizon) continue;
      const exchanges = hops.flatMap((opposing) => exchangeOf(hop, opposing) ?? []);
      const [exchange] = exchanges.sort((a, b) => a.hops.length - b.hops.length);
      if (exchange) {
        this.#exchange(exchange, cause);
      } else {
        // With no train to change places with, it can still wait for its own way back, if that is soon.
        const isSoon = (loop: Hop[]): boolean => loop[loop.length - 1].departure < end;
        this.#cancel(loopOf(duty, duty.hops.indexOf(hop), isSoon) ?? [], cause);
      }
    }
  }

  /** Turns a very late train before its terminus, so that it starts back about on time. */
  #makeUpTime(duty: Duty): void {
    const { movement, hops, cause } = duty;
    if (!movement || movement.since > this.#traffic.agenda.now) return;
    const delay = movement.arrival - movement.hop.arrival;
    if (delay <= BEARABLE) return;
    const before = [movement.hop, ...hops];
    const turn = hops.findIndex((hop, index) => !isThrough(before[index], hop));
    if (turn < 0 || delay - (hops[turn].departure - before[turn].arrival) <= BEARABLE) return;
    const savesEnough = (loop: Hop[]): boolean => {
      const span = loop[loop.length - 1].arrival - loop[0].departure;
      return span >= delay - BEARABLE && span <= delay + HOUR;
    };
    this.#cancel(loopOf(duty, turn, savesEnough) ?? [], cause);
  }

  #exchange({ hops, pairs, after }: Exchange, cause: Cause): void {
    const { agenda, day } = this.#traffic;
    this.#cancel(hops, cause);
    const orderedAt = agenda.now + SWAP_LAG;
    for (const [a, b] of pairs) {
      const [fromA, fromB] = [a, b].map((duty) => takeFrom(duty, after));
      for (const [duty, work] of [
        [a, fromB],
        [b, fromA],
      ] as const) {
        for (const hop of work) {
          hop.duties = hop.duties.concat(duty);
          hop.notBefore = Math.max(hop.notBefore, orderedAt + MINUTE);
        }
        duty.hops.push(...work);
        this.#traffic.dispatch(duty);
      }
      agenda.at(orderedAt, () =>
        agenda.tell('duties.swapped', {
          date: day.date,
          duties: [a.id, b.id],
          after: localTime(after),
          cause,
        }),
      );
    }
  }

  #cancel(hops: readonly Hop[], cause?: Cause): void {
    const { agenda, day, railway } = this.#traffic;
    const duties = new Set(hops.flatMap((hop) => hop.duties));
    for (const hop of hops) {
      hop.duties = NO_DUTIES;
      hop.isCancelled = true;
      if (hop.driver) this.#traffic.troubledDrivers.add(hop.driver);
    }
    for (const duty of duties) {
      duty.hops = duty.hops.filter((hop) => hop.duties.length > 0);
      this.#traffic.dispatch(duty);
    }
    for (const { trip, from, to } of legsOf(hops)) {
      agenda.tell('trip.cancelled', {
        trip: railway.id(trip.number),
        date: day.date,
        from,
        to,
        ...(cause && { cause }),
      });
      // Another unit works the rest of the trip, and does not share this one's delay.
      if (to < trip.hops.length) this.#traffic.report(trip, to, 0, cause);
    }
  }
}

/** Takes from a duty the hops that are planned to depart at or after a time. */
function takeFrom(duty: Duty, time: Seconds): Hop[] {
  const taken = duty.hops.filter((hop) => hop.departure >= time);
  duty.hops = duty.hops.filter((hop) => hop.departure < time);
  for (const hop of taken) hop.duties = hop.duties.filter((other) => other !== duty);
  return taken;
}
