import type { Conflict } from '../conflict.ts';
import type { ConflictMaps } from '../conflict-maps.ts';
import type { Clash, Run } from '../derived/types.ts';
import type { Event } from '../events/schemas.ts';
import type { Appointment, Trip } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import type { Railway } from '../railway.ts';
import type { Words } from '../rules/words.ts';
import type { Seconds } from '../time.ts';
import type { Hop } from './hops.ts';
import type { Routes } from './routes.ts';

/** The railway as the moves so far have left it. */
export interface Present {
  readonly railway: Railway;
  readonly open: ConflictMaps['open'];
  readonly now: Seconds;
  readonly say: Words;
  readonly routes: Routes;
}

/** A unit's work, with the first hop of a conflict that can still be changed. */
export interface Trouble {
  readonly hops: readonly Hop[];
  readonly index: number;
  readonly hop: Hop;
}

/** A conflict, and where it lies. */
export interface Scene extends Present {
  readonly conflict: Conflict;
  /** The call at which it falls due, if it is about a trip. */
  readonly place?: { readonly run: Run; readonly call: number };
  readonly appointment?: Appointment;
  readonly clash?: Clash;
  /** One for each unit in it. */
  readonly troubles: readonly Trouble[];
}

type Unstamped<Each> = Each extends Event ? Omit<Each, 'at'> & { readonly at?: string } : never;

/** An event that is yet to get its cause and, unless it is about an earlier moment, its time. */
export type Order = Unstamped<Event>;

/** One way to make a move. */
export interface Option {
  readonly orders: readonly Order[];
  readonly station: string;
  readonly trains: readonly Trip[];
  readonly sentence: Phrase;
}

export interface Move {
  readonly title: Phrase;
  /** It ranks after every fix that does as well without it. */
  readonly lastResort?: true;
  /** It changes only who drives, so it follows at once on a move that strands a driver. */
  readonly ofDrivers?: true;
  /** The likeliest first, since few are tried. The engine finds out what each one solves and breaks. */
  options(scene: Scene): Iterable<Option>;
}

/** The items in order of a figure, lowest first. */
export function lowestFirst<Item>(items: readonly Item[], figure: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, figure: figure(item) }))
    .sort((a, b) => a.figure - b.figure)
    .map(({ item }) => item);
}
