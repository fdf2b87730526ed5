import type { CommandOutcome, DeadLetter } from '../../domain/api.ts';
import type { Change } from '../../domain/conflict.ts';
import { isGuarded } from '../../domain/desk/basis.ts';
import type { Engine } from '../../domain/engine.ts';
import { countedBy, type Entry, type Journal, type Step, takeStep } from '../../domain/journal.ts';
import { callsIn, entryOf } from '../../domain/journal-notes.ts';
import type { Arrival, Origin, Outcome } from '../../domain/round.ts';
import { type Seconds, toIso, writtenOffset } from '../../domain/time.ts';
import type { ChangeSet } from '../../grid/grid.ts';
import type { Cursors, Head, InputOffset, OutboxRecord } from '../../mapstore/store.ts';
import type { Original } from '../../pipelines/archive/records.ts';
import type { Commands } from './commands.ts';
import { type Input, isCommand, isPlanRecord } from './input.ts';

/** As base64 this leaves a dead letter below a broker's default limit of 1 MB. */
const MAX_ORIGINAL_BYTES = 600_000;

/** One batch in the making: it drives the engine, and collects all that must be stored and published. */
export class Draft {
  readonly changes: Change[] = [];
  readonly deadLetters: DeadLetter[] = [];
  /** The raw input, if there is an archive to keep it. */
  readonly originals: Original[] | undefined;
  readonly outcomes: Outcome[] = [];
  readonly commands = new Map<string, CommandOutcome>();
  readonly wall: Seconds;
  /** The last of each run of records from one partition. */
  readonly #offsets: InputOffset[] = [];
  readonly #entries: Entry[] = [];
  readonly #counted: number;
  readonly #engine: Engine;
  readonly #commands: Commands;
  readonly #head: Head;

  constructor(engine: Engine, commands: Commands, head: Head, wall: Seconds, archives: boolean) {
    this.#engine = engine;
    this.#commands = commands;
    this.#head = head;
    this.#counted = countedBy(engine);
    this.wall = wall;
    this.originals = archives ? [] : undefined;
  }

  get offsets(): InputOffset[] {
    return [...new Map(this.#offsets.map((each) => [`${each.topic}/${each.partition}`, each])).values()];
  }

  get written(): Cursors {
    const { written } = this.#head;
    return {
      conflicts: written.conflicts + this.changes.length,
      'dead-letters': written['dead-letters'] + this.deadLetters.length,
    };
  }

  outbox(): Record<keyof Cursors, OutboxRecord[]> {
    return {
      conflicts: this.changes.map((each) => ({
        seq: each.seq,
        key: each.conflict.id,
        value: JSON.stringify(each),
      })),
      'dead-letters': this.deadLetters.map((each) => ({
        seq: each.seq,
        key: null,
        value: JSON.stringify(each),
      })),
    };
  }

  /** Its row in the journal, if it did anything. The grid must stand as it is after these changes. */
  journal(site: string, changes: ChangeSet): Journal | [] {
    const last = this.#entries.at(-1);
    if (!last) return [];
    const { stream, written } = this.#head;
    const offset = writtenOffset(this.#engine.iso(last.time));
    const calls = callsIn(this.#engine.railway.facts, changes);
    return [
      { stream, site, offset, seq: written.conflicts, counted: this.#counted, calls },
      ...this.#entries,
    ];
  }

  review(): void {
    this.#do({ review: this.#engine.railway.settings });
  }

  tick(now: Seconds): void {
    this.#do({ tick: now });
  }

  sweep(): void {
    this.#do({ sweep: this.wall });
  }

  /**
   * Applies the input at `first`, and gives the index of the next. Plan records in a row are applied as
   * one, so that a trip and the duty after it raise no alarm in between.
   */
  take(inputs: readonly Input[], first: number): number {
    let end = first + 1;
    if (isPlanRecord(inputs[first])) while (end < inputs.length && isPlanRecord(inputs[end])) end++;
    const group = inputs.slice(first, end);
    const arrivals: Arrival[] = [];
    for (const { origin, events, offset, original } of group) {
      if (original)
        this.originals?.push([this.#entries.length, origin, original.contentType, original.bytes]);
      if (offset) this.#reach(offset);
      if (isCommand(origin)) this.#commands.begin(origin, events.length, this.wall);
      for (const event of events) arrivals.push({ event, origin });
    }

    const { origin, refusal, original } = inputs[first];
    if (refusal !== undefined) {
      this.#do({ refusal, refused: arrivals }, group);
      if (arrivals.length === 0) this.#deadLetter(origin, refusal, original);
    } else if (arrivals.length > 0 || original) {
      const { wall } = this;
      const together = group.length === 1 && arrivals.some(({ event }) => isGuarded(event));
      this.#do(together ? { wall, arrivals, together } : { wall, arrivals }, group);
    }
    return end;
  }

  #reach(offset: InputOffset): void {
    const last = this.#offsets.at(-1);
    if (last?.topic === offset.topic && last.partition === offset.partition) this.#offsets.pop();
    this.#offsets.push(offset);
  }

  #do(step: Step, inputs: readonly Input[] = []): void {
    const engine = this.#engine;
    const mark = engine.grid.writes.length;
    const result = takeStep(engine, step);
    const time = engine.railway.settings.clock === 'wall' ? this.wall : engine.now;
    this.#entries.push(entryOf(engine, step, result, time, mark));
    const { stream, written } = this.#head;
    for (const change of result.changes) {
      this.changes.push({ stream, seq: written.conflicts + this.changes.length + 1, ...change });
    }
    for (const outcome of result.outcomes) {
      this.outcomes.push(outcome);
      if (outcome.status !== 'rejected') continue;
      const { event, origin = {} } = outcome.arrival;
      const alone = inputs.find(
        (input) => input.origin === origin && input.offset && input.events.length === 1,
      );
      const rewritten = { bytes: Buffer.from(JSON.stringify(event)), contentType: 'application/json' };
      this.#deadLetter(origin, outcome.reason ?? '', alone?.original ?? rewritten);
    }
    for (const outcome of this.#commands.follow(result)) this.commands.set(outcome.command, outcome);
  }

  #deadLetter(origin: Origin, reason: string, original: Input['original']): void {
    const { bytes = new Uint8Array(), contentType = 'text/plain' } = original ?? {};
    this.deadLetters.push({
      stream: this.#head.stream,
      seq: this.written['dead-letters'] + 1,
      at: toIso(this.wall),
      origin,
      reason,
      contentType,
      original: Buffer.from(bytes.subarray(0, MAX_ORIGINAL_BYTES)).toString('base64'),
      ...(bytes.length > MAX_ORIGINAL_BYTES && { truncated: true }),
    });
  }
}
