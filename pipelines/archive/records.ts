import type { Change } from '../../domain/conflict.ts';
import { isDeskEvent } from '../../domain/events/desk.ts';
import { isDecision } from '../../domain/events/schemas.ts';
import type { Entry, Facets, Journal, Preamble } from '../../domain/journal.ts';
import type { Origin, Outcome } from '../../domain/round.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import { type ArchiveRecord, MAX_RAW_BYTES, type RecordKind } from './record.ts';

/** Input as it came, with the index of the step that it went into. */
export type Original = readonly [step: number, origin: Origin, contentType: string, bytes: Uint8Array];

type Content = Omit<ArchiveRecord, 'day' | 'kind' | 'stream' | 'batch' | 'index' | 'time' | 'site'>;

/** The archive's day of a time, in a zone with that offset. */
export const dayOf = (time: Seconds, offset: Seconds): string => toIso(time, offset).slice(0, 10);

/** Numbers the records of one batch. */
export class Recorder {
  readonly records: ArchiveRecord[] = [];
  readonly #batch: number;
  readonly #from: Pick<Preamble, 'stream' | 'site' | 'offset'>;
  #index = 0;
  #last: Pick<ArchiveRecord, 'time' | 'day'> | undefined;

  constructor(batch: number, from: Pick<Preamble, 'stream' | 'site' | 'offset'>) {
    this.#batch = batch;
    this.#from = from;
  }

  add(kind: RecordKind, time: Seconds, content: Content): void {
    const { stream, site, offset } = this.#from;
    if (time !== this.#last?.time) this.#last = { time, day: dayOf(time, offset) };
    this.records.push({
      day: this.#last.day,
      kind,
      stream,
      batch: this.#batch,
      index: this.#index++,
      time,
      site,
      ...content,
    });
  }

  addBytes(kind: RecordKind, time: Seconds, bytes: Uint8Array, content: Content = {}): void {
    let rest = bytes;
    for (; rest.length > MAX_RAW_BYTES; rest = rest.subarray(MAX_RAW_BYTES))
      this.add(kind, time, { ...content, raw: rest.subarray(0, MAX_RAW_BYTES), more: true });
    this.add(kind, time, { ...content, raw: rest });
  }
}

export interface Commit {
  readonly batch: number;
  readonly journal: Journal;
  /** With these, there are also records of the commit itself and of its raw input. */
  readonly packed?: Uint8Array;
  readonly originals?: readonly Original[];
}

/** All that happened in a commit. What came before an event clock was set is taken to have happened at `start`. */
export function recordsOf(
  { batch, journal, packed, originals = [] }: Commit,
  start: Seconds,
): ArchiveRecord[] {
  const [preamble, ...entries] = journal;
  const recorder = new Recorder(batch, preamble);
  const timeOf = (step: number): Seconds => entries[step].time || start;
  let { seq } = preamble;
  for (const [step, entry] of entries.entries()) {
    for (const [index, outcome] of outcomesOf(entry).entries()) {
      const { event } = outcome.arrival;
      const kind = isDecision(event) || isDeskEvent(event) ? 'decision' : 'event';
      recorder.add(kind, timeOf(step), eventContent(outcome, entry.facets?.[index] ?? []));
    }
    for (const [change, facets, lasted] of entry.changes ?? [])
      recorder.add(
        'change',
        timeOf(step),
        changeContent({ stream: preamble.stream, seq: ++seq, ...change }, facets, lasted),
      );
  }
  const [first, last] = [timeOf(0), timeOf(entries.length - 1)];
  // A long commit has no step for each call, and a call's own time is the nearest to when it was heard of.
  for (const [trip, line, station, seconds, time] of preamble.calls)
    recorder.add('arrival', Math.min(last, Math.max(first, time)), { trips: [trip], line, station, seconds });
  for (const [step, origin, type, bytes] of originals)
    recorder.addBytes('input', timeOf(step), bytes, {
      source: sourceOf(origin),
      origin: JSON.stringify(origin),
      type,
    });
  if (packed) {
    const { offset } = preamble;
    const spansDays = first !== last && dayOf(first, offset) !== dayOf(last, offset);
    recorder.addBytes('commit', first, packed, spansDays ? { status: dayOf(last, offset) } : {});
  }
  return recorder.records;
}

function outcomesOf(entry: Entry): readonly Outcome[] {
  return (
    entry.outcomes ??
    ('arrivals' in entry ? entry.arrivals.map((arrival) => ({ arrival, status: 'applied' })) : [])
  );
}

function sourceOf({ topic, source = 'http' }: Origin): string {
  return String(topic ?? source);
}

function eventContent(
  { arrival, status, reason }: Outcome,
  [line, station, unitType, units, again]: Facets,
): Content {
  const { event, origin = {} } = arrival;
  return {
    source: event.source ?? sourceOf(origin),
    origin: JSON.stringify(origin),
    type: event.type,
    status,
    reason: again ? 'the defect was open already' : reason,
    trips: 'trip' in event ? [event.trip] : undefined,
    units: units ?? ('unit' in event && event.unit ? [event.unit] : undefined),
    conflict: 'conflict' in event ? event.conflict : undefined,
    line,
    station,
    unitType,
    cause: event.cause?.kind,
    seconds: 'delay' in event ? event.delay : undefined,
    body: JSON.stringify(event),
  };
}

function changeContent(
  change: Change,
  [line, station, unitType]: Facets,
  seconds: Seconds | undefined,
): Content {
  const { id, kind, trips, units, severity, cause } = change.conflict;
  const status = change.change === 'closed' ? change.reason : change.change;
  const body = JSON.stringify(change);
  return {
    type: kind,
    status,
    trips,
    units,
    conflict: id,
    severity,
    line,
    station,
    unitType,
    cause: cause.kind,
    seconds,
    body,
  };
}
