import type { Piece } from '../derived/types.ts';
import type { Facts } from '../facts/maps.ts';
import type { Trip } from '../facts/types.ts';
import type { Language } from '../language.ts';
import { DAY, HOUR, hoursAndMinutes, MINUTE, type Seconds, toIso, twoDigits } from '../time.ts';

/** The same thing in each language. English stands in for one that is missing. */
export type Translated<Text> = { readonly en: Text } & { readonly [Other in Language]?: Text };

/** Text in each language, or in English alone. */
export type Wording = string | Translated<string>;

export function inLanguage(wording: Wording, language: Language): string {
  return typeof wording === 'string' ? wording : (wording[language] ?? wording.en);
}

const VOCABULARY = {
  en: {
    duty: 'Duty',
    unit: 'Unit',
    driver: 'The driver of crew duty',
    hours: 'h',
    point: '.',
    list: new Intl.ListFormat('en-GB'),
  },
  nl: {
    duty: 'Dienst',
    unit: 'Treinstel',
    driver: 'De machinist van dienst',
    hours: 'u',
    point: ',',
    list: new Intl.ListFormat('nl'),
  },
};

/** The wording of explanations. Seconds show only where there are some, so that the arithmetic adds up. */
export class Words {
  readonly language: Language;
  readonly #facts: Facts;
  readonly #offsetAt: (time: Seconds) => Seconds;

  constructor(facts: Facts, offsetAt: (time: Seconds) => Seconds, language: Language = 'en') {
    this.language = language;
    this.#facts = facts;
    this.#offsetAt = offsetAt;
  }

  text(wording: Wording): string {
    return inLanguage(wording, this.language);
  }

  /** A sentence that lacks this language is English throughout. */
  sentence(sentence: Translated<(say: Words) => string>): string {
    return sentence[this.language]?.(this) ?? sentence.en(new Words(this.#facts, this.#offsetAt));
  }

  station(id: string): string {
    return this.#facts.stations.get(id)?.name ?? id;
  }

  train(trip: Trip): string {
    return trip.number ?? trip.trip;
  }

  /** The subject of a sentence about a piece. */
  who({ unit, duty, crew }: Piece): string {
    const nouns = VOCABULARY[this.language];
    if (crew) return `${nouns.driver} ${duty}`;
    return unit === undefined ? `${nouns.duty} ${duty}` : `${nouns.unit} ${unit}`;
  }

  /** The same within a sentence. */
  name(piece: Piece): string {
    return this.who(piece).replace(/^./, (letter) => letter.toLowerCase());
  }

  iso(time: Seconds): string {
    return toIso(time, this.#offsetAt(time));
  }

  time(time: Seconds): string {
    const whole = Math.round(time);
    const ofDay = (((whole + this.#offsetAt(whole)) % DAY) + DAY) % DAY;
    const minutes = hoursAndMinutes(ofDay);
    return ofDay % MINUTE > 0 ? `${minutes}:${twoDigits(ofDay % MINUTE)}` : minutes;
  }

  /** `08:32 (+9 min)`, or just `08:23` when on time. */
  forecast(time: Seconds, planned: Seconds): string {
    if (Math.round(time) === Math.round(planned)) return this.time(time);
    return `${this.time(time)} (${time > planned ? '+' : '-'}${this.duration(Math.abs(time - planned))})`;
  }

  duration(seconds: Seconds): string {
    const whole = Math.round(seconds);
    const part = (count: number, name: string): string => (count >= 1 ? ` ${Math.floor(count)} ${name}` : '');
    const hours = part(whole / HOUR, VOCABULARY[this.language].hours);
    return (hours + part((whole % HOUR) / MINUTE, 'min') + part(whole % MINUTE, 's')).slice(1) || '0 min';
  }

  /** `+ 9 min` or `− 2 min`, as a line of a sum. */
  signed(seconds: Seconds): string {
    return `${seconds < 0 ? '−' : '+'} ${this.duration(Math.abs(seconds))}`;
  }

  number(value: number, decimals?: number): string {
    const text = decimals === undefined ? String(value) : value.toFixed(decimals);
    return text.replace('.', VOCABULARY[this.language].point);
  }

  /** `109 + 162 = 271`, or just `109`. */
  sum(parts: readonly number[]): string {
    const result = this.number(total(parts));
    return parts.length > 1 ? `${parts.map((part) => this.number(part)).join(' + ')} = ${result}` : result;
  }

  list(items: readonly string[]): string {
    return VOCABULARY[this.language].list.format(items);
  }
}

/** Rounds away the dust of binary fractions, which would make 108.6 + 162.1 longer than 270.7. */
export function total(parts: readonly number[]): number {
  return Math.round(parts.reduce((sum, part) => sum + part, 0) * 1e6) / 1e6;
}
