import type { Span } from '../../domain/replay/types.ts';
import { addDays, type Seconds, toIso, zoneOffsets } from '../../domain/time.ts';
import { readMoment, startOfDay } from '../../domain/typed-time.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import type { Commit } from '../../pipelines/archive/records.ts';
import type { Sources } from './sources.ts';
import { firstStart, startsOn, storedStart } from './starts.ts';
import { endOf } from './trail.ts';

const NO_START =
  'the journal no longer goes back to its first commit, and there is no snapshot in an archive to start from';

/** Where the record ends, and the network's zone, in which times are read and written. */
export class Extent {
  readonly end: Seconds;
  readonly timeZone: string;
  readonly #offset: Seconds;
  readonly #offsetAt: (time: Seconds) => Seconds;

  /** The zone is looked up unless it is given. */
  static async of(sources: Sources, timeZone?: string): Promise<Extent> {
    const stored = await sources.storedBy();
    const last = stored && endOf(stored) > 0 ? stored : await lastArchived(sources);
    if (!last) throw sources.notRecorded('nothing is recorded yet');
    return new Extent(last, timeZone ?? (await zoneOf(sources, last)));
  }

  private constructor(last: Commit, timeZone: string) {
    this.end = endOf(last);
    this.#offset = last.journal[0].offset;
    this.timeZone = timeZone;
    this.#offsetAt = zoneOffsets(timeZone);
  }

  /** In whole seconds. */
  iso(time: Seconds): string {
    return toIso(Math.floor(time), this.#offsetAt(time));
  }

  /** The first and last of the archive's days for a period. A network with no zone is archived by its clock's offset. */
  daysOf(from: Seconds, to: Seconds): [first: string, last: string] {
    const days = [from, to].flatMap((time) => [this.iso(time), toIso(time, this.#offset)]).sort();
    return [days[0].slice(0, 10), days[3].slice(0, 10)];
  }

  read(time: string, date?: string): Seconds {
    return readMoment(time, this.timeZone, this.end, date);
  }

  day(date: string): [from: Seconds, to: Seconds] {
    return [startOfDay(date, this.timeZone), startOfDay(addDays(date, 1), this.timeZone) - 0.001];
  }

  async span(sources: Sources): Promise<Span> {
    const first = await firstStart(sources);
    if (!first) throw sources.notRecorded(NO_START);
    return { from: this.iso(Math.ceil(first.time)), to: this.iso(this.end), timeZone: this.timeZone };
  }

  /** The refusal of a time that lies outside the record, or before a start. */
  async outside(sources: Sources, time: Seconds): Promise<Error> {
    const { from, to } = await this.span(sources);
    return sources.notRecorded(
      `nothing is recorded of ${this.iso(time)}: the record runs from ${from} to ${to}`,
    );
  }
}

async function lastArchived(sources: Sources): Promise<Commit | undefined> {
  for (const day of (await sources.days()).toReversed()) {
    let last: ArchiveRecord | undefined;
    for await (const page of sources.read({ day, kind: 'commit', brief: true }))
      for (const record of page) if (record.time >= (last?.time ?? 0)) last = record;
    if (last)
      return (
        await Array.fromAsync(sources.archived({ day, stream: last.stream, fromBatch: last.batch }))
      ).at(-1);
  }
  return undefined;
}

/** The newest settings that are at hand name it. If they do not fit the last commit, its offset stands in. */
async function zoneOf(sources: Sources, last: Commit): Promise<string> {
  const day = (await sources.days()).at(-1);
  const start = (day && (await startsOn(sources, day)).at(-1)) || (await storedStart(sources));
  const [{ offset }] = last.journal;
  const zone = start?.settings.timeZone;
  if (zone !== undefined && zoneOffsets(zone)(endOf(last)) === offset) return zone;
  return toIso(0, offset).slice(19).replace('Z', '+00:00');
}
