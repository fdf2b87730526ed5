import type { Piece } from '../derived/types.ts';
import type { Facts } from '../facts/maps.ts';
import type { Trip } from '../facts/types.ts';
import { HOUR, MINUTE, type Seconds, toIso } from '../time.ts';

const list = new Intl.ListFormat('en-GB');

/** The wording of explanations. Seconds show only where there are some, so that the arithmetic adds up. */
export class Words {
  readonly #facts: Facts;
  readonly #offsetAt: (time: Seconds) => Seconds;

  constructor(facts: Facts, offsetAt: (time: Seconds) => Seconds) {
    this.#facts = facts;
    this.#offsetAt = offsetAt;
  }

  station(id: string): string {
    return this.#facts.stations.get(id)?.name ?? id;
  }

  train(trip: Trip): string {
    return trip.number ?? trip.trip;
  }

  /** The subject of a sentence about a piece. */
  who({ unit, duty }: Piece): string {
    return unit === undefined ? `Duty ${duty}` : `Unit ${unit}`;
  }

  iso(time: Seconds): string {
    return toIso(time, this.#offsetAt(time));
  }

  time(time: Seconds): string {
    return this.iso(Math.round(time)).slice(11, 19).replace(/:00$/, '');
  }

  /** `08:32 (+9 min)`, or just `08:23` when on time. */
  forecast(time: Seconds, planned: Seconds): string {
    if (Math.round(time) === Math.round(planned)) return this.time(time);
    return `${this.time(time)} (${time > planned ? '+' : '-'}${this.duration(Math.abs(time - planned))})`;
  }

  duration(seconds: Seconds): string {
    const whole = Math.round(seconds);
    const parts = {
      h: Math.floor(whole / HOUR),
      min: Math.floor((whole % HOUR) / MINUTE),
      s: whole % MINUTE,
    };
    const named = Object.entries(parts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
    return named.join(' ') || '0 min';
  }

  /** `109 + 162 = 271`, or just `109`. */
  sum(parts: readonly number[]): string {
    return parts.length > 1 ? `${parts.join(' + ')} = ${total(parts)}` : String(total(parts));
  }

  list(items: readonly string[]): string {
    return list.format(items);
  }
}

/** Rounds away the dust of binary fractions, which would make 108.6 + 162.1 longer than 270.7. */
export function total(parts: readonly number[]): number {
  return Math.round(parts.reduce((sum, part) => sum + part, 0) * 1e6) / 1e6;
}
