import type { EventOf } from '../../domain/events/schemas.ts';
import type { Counts, Punctuality } from '../../domain/figures.ts';
import { MINUTE, type Seconds } from '../../domain/time.ts';
import type { ArchiveRecord } from '../archive/record.ts';

type Writable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };
type Reported = EventOf<'defect.reported'>;

/** Where each band of the time to resolve begins. */
export const BANDS: readonly Seconds[] = [0, 2, 5, 15, 30, 60].map((minutes) => minutes * MINUTE);

/** What is known of a stretch of time. It grows with the lines, stations and defects, and not with the records. */
export interface Tally {
  readonly counts: Writable<Counts>;
  readonly lines: Map<string | null, Writable<Punctuality>>;
  readonly stations: Map<string, Writable<Punctuality>>;
  /** The resolved conflicts in each of the {@link BANDS}. */
  readonly bands: number[];
  /** Their time open, in all. Whole seconds add up to the same in any order. */
  lasted: Seconds;
  /** By id. One that is cleared and comes back is there twice. */
  readonly defects: Map<string, Spell[]>;
}

/** A defect for as long as it is open, with the effect of its last report. */
interface Spell {
  /** Whether it opened in this stretch of time. Only then does it count. */
  readonly opened: boolean;
  readonly unitType: string | null;
  readonly effect: Reported['effect'];
}

export function emptyTally(): Tally {
  return {
    counts: { arrivals: 0, under3: 0, under5: 0, events: 0, opened: 0, resolved: 0, overtaken: 0 },
    lines: new Map(),
    stations: new Map(),
    bands: BANDS.map(() => 0),
    lasted: 0,
    defects: new Map(),
  };
}

/** An event that waited counts when it applies, and a repeat never does. */
export function isCounted({ kind, status }: ArchiveRecord): boolean {
  return (
    kind === 'arrival' ||
    (kind === 'change' ? status !== 'updated' : kind === 'event' && status === 'applied')
  );
}

/** Adds a record that {@link isCounted}. */
export function addRecord(tally: Tally, record: ArchiveRecord): Tally {
  if (record.kind === 'arrival') addArrival(tally, record);
  else if (record.kind === 'change') addChange(tally, record);
  else addEvent(tally, record);
  return tally;
}

/** Adds the tally of what came later. */
export function addTally(tally: Tally, later: Tally): Tally {
  addUp(tally.counts, later.counts);
  for (const [line, counts] of later.lines) addAt(tally.lines, line, counts);
  for (const [station, counts] of later.stations) addAt(tally.stations, station, counts);
  for (const [band, resolved] of later.bands.entries()) tally.bands[band] += resolved;
  tally.lasted += later.lasted;
  for (const [id, spells] of later.defects) for (const spell of spells) addSpell(tally, id, spell);
  return tally;
}

function addArrival(tally: Tally, { line, station, seconds }: ArchiveRecord): void {
  const isUnder = (minutes: number): number => Number((seconds as Seconds) < minutes * MINUTE);
  const counts = { arrivals: 1, under3: isUnder(3), under5: isUnder(5) };
  addUp<keyof Punctuality>(tally.counts, counts);
  addAt(tally.lines, line ?? null, counts);
  addAt(tally.stations, station as string, counts);
}

function addChange(tally: Tally, { status, seconds }: ArchiveRecord): void {
  tally.counts[status as 'opened' | 'resolved' | 'overtaken']++;
  // It has no duration if it opened before the clock was set, and a wrong one if the clock was set back.
  if (status !== 'resolved' || seconds === undefined || seconds < 0) return;
  tally.bands[BANDS.findLastIndex((from) => from <= seconds)]++;
  tally.lasted += Math.round(seconds);
}

function addEvent(tally: Tally, { type, unitType, reason, body }: ArchiveRecord): void {
  tally.counts.events++;
  if (type !== 'defect.reported') return;
  const { defect, effect }: Reported = JSON.parse(body as string);
  addSpell(tally, defect, { opened: reason === undefined, unitType: unitType ?? null, effect });
}

function addSpell({ defects }: Tally, id: string, spell: Spell): void {
  const spells = defects.getOrInsert(id, []);
  const goesOn = spell.opened ? undefined : spells.pop();
  spells.push(goesOn ? { ...goesOn, effect: spell.effect } : spell);
}

function addAt<Key>(totals: Map<Key, Writable<Punctuality>>, key: Key, counts: Punctuality): void {
  const total = totals.get(key);
  if (total) addUp(total, counts);
  else totals.set(key, { ...counts });
}

function addUp<Name extends string>(
  total: Record<Name, number>,
  counts: Readonly<Record<Name, number>>,
): void {
  for (const name in counts) total[name] += counts[name];
}
