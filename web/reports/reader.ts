import type { DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import type { Clock } from '../language.ts';
import type { Entry } from '../state/commands.ts';
import type { Live } from '../state/live.ts';
import {
  keyOf,
  matching,
  narrow,
  routeOf,
  runsOf,
  type Suggestion,
  stationsOf,
  trainSuggestions,
} from './lookups.ts';
import { readTime, writeTime } from './times.ts';
import type { FieldName, Words } from './words.ts';

/** One field of a form, as it stands after reading what was typed in it. */
export interface Field {
  readonly name: FieldName;
  readonly value: string;
  readonly required?: boolean;
  readonly suggestions?: readonly Suggestion[];
  /** Makes it a choice among these. */
  readonly options?: readonly Suggestion[];
  /** What the entry was taken to mean. */
  hint?: string;
  problem?: string;
}

/** Reads an entry field by field. The fields that a form asks for, in that order, are the ones it shows. */
export class Reader {
  readonly fields: Field[] = [];
  readonly live: Live;
  readonly words: Words;
  readonly #entry: Entry;
  readonly #clock: Clock;

  constructor(entry: Entry, live: Live, words: Words, clock: Clock) {
    this.#entry = entry;
    this.live = live;
    this.words = words;
    this.#clock = clock;
  }

  get sound(): boolean {
    return this.fields.every(({ problem }) => problem === undefined);
  }

  typed(name: FieldName): string {
    return this.#entry[name]?.trim() ?? '';
  }

  /** Shows a field, and gives its text unless it is empty. */
  text(name: FieldName, traits: Partial<Field> = {}): string | undefined {
    const text = this.typed(name);
    const suggestions = traits.suggestions && narrow(traits.suggestions, text);
    this.fields.push({ name, value: this.#entry[name] ?? '', ...traits, suggestions });
    if (text === '' && traits.required) this.fault(name, this.words.missing);
    return text || undefined;
  }

  fault(name: FieldName, problem: string): undefined {
    this.#field(name).problem ??= problem;
  }

  hint(name: FieldName, hint: string | undefined): void {
    this.#field(name).hint = hint;
  }

  /** The first option is the default. */
  choice(name: FieldName, labels: Readonly<Record<string, string>>): string {
    const options = Object.entries(labels).map(([value, label]) => ({ value, label }));
    const { value } = options.find((option) => option.value === this.typed(name)) ?? options[0];
    this.text(name, { value, options });
    return value;
  }

  unit(): string | undefined {
    const { units } = this.live;
    const suggestions = Array.from(units, ([value, { unitType }]) => ({ value, label: unitType }));
    const text = this.text('unit', { required: true, suggestions });
    if (!text) return undefined;
    const [unit] = matching(text, [...units.keys()], (id) => id);
    if (unit === undefined) return this.fault('unit', this.words.noUnit(text));
    this.hint('unit', units.get(unit)?.unitType);
    return unit;
  }

  /** Any station, or with `trip` one that it calls at. */
  station(name: FieldName, required: boolean, trip?: DeskTrip): string | undefined {
    const ids = [...(trip ? new Set(trip.stations) : stationsOf(this.live))];
    const nameOf = (id: string): string => stationName(this.live, id);
    const suggestions = ids.map((id) => ({ value: nameOf(id), label: id }));
    const text = this.text(name, { required, suggestions });
    if (!text) return undefined;
    const found = matching(text, ids, nameOf);
    const inFull = found.map((id) => (nameOf(id) === id ? id : `${nameOf(id)} (${id})`));
    if (found.length > 1) return this.fault(name, this.words.several(inFull.slice(0, 4).join(', ')));
    if (found.length === 0)
      return this.fault(name, trip ? this.words.noCall(trip.number, text) : this.words.noStation(text));
    this.hint(name, inFull[0]);
    return found[0];
  }

  train(): DeskTrip | undefined {
    const suggestions = trainSuggestions(this.live, this.typed('train'));
    const text = this.text('train', { required: true, suggestions });
    if (!text) return undefined;
    return this.run('train', runsOf(this.live, text)) ?? this.fault('train', this.words.noTrain(text));
  }

  /** Of the runs that a field may mean, the chosen one. Where there are several, it asks. */
  run(name: FieldName, runs: readonly DeskTrip[]): DeskTrip | undefined {
    const describe = (trip: DeskTrip): string => `${this.when(trip.planned[1])}, ${routeOf(this.live, trip)}`;
    if (runs.length < 2) {
      this.hint(name, runs[0] && describe(runs[0]));
      return runs[0];
    }
    const labels = Object.fromEntries(runs.map((trip) => [keyOf(trip), describe(trip)]));
    return this.live.trips.get(this.choice('run', labels));
  }

  /** A start, which is now unless it is typed, and an end that may be open. */
  period(): { start: string; end?: string } {
    const now = this.live.now || Date.now() / 1000;
    const start = this.#time('start', now, 'nearest') ?? now;
    const end = this.#time('end', start, 'next');
    const { timeZone } = this.#clock;
    return { start: writeTime(start, timeZone), end: end === undefined ? end : writeTime(end, timeZone) };
  }

  when(seconds: number): string {
    return `${this.#clock.day(seconds)} ${this.#clock.time(seconds)}`;
  }

  #time(name: FieldName, reference: number, which: 'nearest' | 'next'): number | undefined {
    const text = this.text(name);
    if (!text) return undefined;
    const time = readTime(text, this.#clock.timeZone, reference, which);
    if (time === undefined) return this.fault(name, this.words.noTime);
    this.hint(name, this.when(time));
    return time;
  }

  #field(name: FieldName): Field {
    return this.fields.find((field) => field.name === name) as Field;
  }
}
