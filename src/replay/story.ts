import type { Change } from '../../domain/conflict.ts';
import type { Event } from '../../domain/events/schemas.ts';
import type { Language } from '../../domain/language.ts';
import type { Story, StoryLine, Subject } from '../../domain/replay/types.ts';
import { describeEvent } from '../../domain/replay/wording.ts';
import { addDays, DAY, type Seconds, toSeconds } from '../../domain/time.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { recordsOf } from '../../pipelines/archive/records.ts';
import { extend, holesIn, type Stretch } from './coverage.ts';
import type { Extent } from './extent.ts';
import type { Sources } from './sources.ts';
import { firstStart, storedStart } from './starts.ts';
import { endOf, streamOf } from './trail.ts';

const KINDS = ['event', 'decision', 'change'] as const;
const DATED_TRIP = /^(\d{4}-\d\d-\d\d)\/(.+)$/;
const KEPT_DAYS = 10;

export interface StoryQuestion {
  readonly of: Subject;
  /** A trip's can be `DATE/ID`. */
  readonly id: string;
  readonly at?: string;
  readonly date?: string;
  readonly language?: Language;
}

/** Tells what happened to a unit, a trip or a conflict. */
export class Stories {
  readonly #sources: Sources;
  /** By the store's stream and the archive's day. Once earlier streams are archived, only that one can grow. */
  readonly #stretches = new Map<string, Stretch[]>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  async tell(question: StoryQuestion, extent: Extent): Promise<Story> {
    const sources = this.#sources;
    const { of, language = 'en' } = question;
    const [, date = question.date, id = question.id] = (of === 'trip' && DATED_TRIP.exec(question.id)) || [];
    const [from, to] = periodOf(question, date, extent);
    const isAbout = ({ kind, time, trips, units, conflict }: ArchiveRecord): boolean =>
      KINDS.some((each) => each === kind) &&
      from <= time &&
      time <= to &&
      (of === 'conflict' ? conflict === id : ((of === 'trip' ? trips : units)?.includes(id) ?? false));
    const found = new Map<string, ArchiveRecord>();
    const keep = (records: readonly ArchiveRecord[]): void => {
      for (const each of records.filter(isAbout))
        found.set(`${each.stream} ${each.batch} ${each.index}`, each);
    };

    const stretches: Stretch[] = [];
    const [firstDay, lastDay] = extent.daysOf(from, to);
    for (const day of (await sources.days()).filter((each) => firstDay <= each && each <= lastDay)) {
      stretches.push(...(await this.#stretchesOn(day)));
      for (const kind of KINDS) for await (const page of sources.read({ day, kind, [of]: id })) keep(page);
    }
    // The next commit shows whether anything is missing at the end of the period.
    const next = (await sources.days()).find((each) => each > lastDay);
    for await (const commit of next ? sources.archived({ day: next }) : []) {
      const following: Stretch[] = [];
      extend(following, commit);
      stretches.push(...following);
      break;
    }
    const lacking = holesIn(stretches, from, to).at(0)?.[0] ?? to;
    const begun = (await storedStart(sources))?.time ?? 0;
    const before = begun >= lacking ? 0 : ((await sources.history?.batchBefore(lacking - 1)) ?? 0);
    const stored: Stretch[] = [];
    for await (const commit of sources.stored(before - 1)) {
      extend(stored, commit);
      keep(recordsOf(commit, begun));
      if (endOf(commit) > to) break;
    }

    const holes = holesIn([...stretches, ...stored], from, to);
    const isBefore = found.size === 0 && to < ((await firstStart(sources))?.time ?? 0);
    if (from > to || isBefore || holes.some(([a, b]) => a === from && b === to))
      throw await extent.outside(sources, from);
    const lines = [...found.values()]
      .sort((a, b) => a.time - b.time || a.batch - b.batch || a.index - b.index)
      .map((record) => lineOf(record, language, extent))
      .filter((line) => of !== 'trip' || date === undefined || dateOf(line) === date)
      .filter((line, index, all) => !(isSighting(line) && isSighting(all[index + 1])));
    const gaps = holes.map(([a, b]) => ({ from: extent.iso(a), to: extent.iso(b) }));
    return { from: extent.iso(from), to: extent.iso(to), gaps, lines };
  }

  async #stretchesOn(day: string): Promise<Stretch[]> {
    const sources = this.#sources;
    const newest = await sources.storedBy();
    const own = newest && streamOf(newest);
    const cursor = await sources.history?.cursor();
    const held = cursor === undefined ? undefined : await sources.storedFrom(cursor);
    const known = this.#stretches.get(`${own} ${day}`);
    const stream = known && own;
    if (known && !stream) return known;
    const last = known?.findLast(({ after }) => after.stream === stream);
    const stretches = [...(known ?? []).filter((each) => each !== last), ...(last ? [last] : [])];
    for await (const commit of sources.archived({ day, stream, fromBatch: (last?.lastBatch ?? 0) + 1 }))
      extend(stretches, commit);
    if (this.#stretches.size >= KEPT_DAYS) this.#stretches.clear();
    if (!held || streamOf(held) === own) this.#stretches.set(`${own} ${day}`, stretches);
    return stretches;
  }
}

/** A day, or else the 24 hours up to a time. A trip can be planned the day before its own, and end the day after. */
function periodOf(
  { of, at, date: typedDate }: StoryQuestion,
  date: string | undefined,
  extent: Extent,
): Seconds[] {
  const until = Math.min(at === undefined ? Infinity : extent.read(at, typedDate), extent.end);
  if (date === undefined) return [until - DAY, until];
  const margin = of === 'trip' ? 1 : 0;
  return [extent.day(addDays(date, -margin))[0], Math.min(extent.day(addDays(date, margin))[1], until)];
}

function lineOf(record: ArchiveRecord, language: Language, extent: Extent): StoryLine {
  const { kind, time, type = '', status = '', source, reason, station, body = '' } = record;
  const line = {
    time: extent.iso(Math.ceil(time)),
    kind: kind as StoryLine['kind'],
    type,
    status,
    source,
    reason,
  };
  if (kind === 'change') {
    const change: Change = JSON.parse(body);
    return { ...line, text: change.conflict.message, change };
  }
  const event: Event = JSON.parse(body);
  const clock = (written: string): string => extent.iso(toSeconds(written)).slice(11, 16);
  return { ...line, text: describeEvent(event, station, language, clock), event };
}

function dateOf({ event, change }: StoryLine): unknown {
  return event && 'date' in event ? event.date : change?.conflict.date;
}

/** A unit reports its position every minute or so. Of those in a row, only the last is told. */
function isSighting(line: StoryLine | undefined): boolean {
  return line?.type === 'unit.located' && line.status === 'applied';
}
