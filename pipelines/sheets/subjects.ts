import { parseEvent } from '../../domain/events/parse.ts';
import type { EventOf, EventType } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { toIso } from '../../domain/time.ts';
import type { Row } from './row.ts';

/** Like a GTFS plan, sheets count as known before everything else. */
export const STAMP = { at: toIso(0), source: 'sheets' };

export function eventOf<Type extends EventType>(type: Type, fields: object): EventOf<Type> {
  return parseEvent({ type, ...STAMP, ...fields }) as EventOf<Type>;
}

/** Something that several rows may speak of, as long as they agree. */
export class Subject<Part = never> {
  readonly place: string;
  readonly fields: Record<string, unknown> = {};
  readonly parts: Part[] = [];
  readonly #said = new Map<string, string>();

  constructor(place: string) {
    this.place = place;
  }

  state(row: Row, fields: object): this {
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) continue;
      const earlier = this.#said.get(name);
      if (earlier && String(this.fields[name]) !== String(value))
        throw new Refusal(`${name} is ${value} here, and ${this.fields[name]} in ${earlier}`);
      this.fields[name] = value;
      this.#said.set(name, earlier ?? row.place);
    }
    return this;
  }
}

export class Subjects<Part = never> extends Map<string, Subject<Part>> {
  readonly #claimed = new Map<string, string>();

  about(key: string, row: Row): Subject<Part> {
    return this.getOrInsertComputed(key, () => new Subject(row.place));
  }

  /** Refuses a second row for `what`. */
  claim(what: string, row: Row): void {
    const earlier = this.#claimed.get(what);
    if (earlier) throw new Refusal(`${what} is also in ${earlier}`);
    this.#claimed.set(what, row.place);
  }
}
