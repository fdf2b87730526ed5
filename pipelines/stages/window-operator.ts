import { Refusal } from '../../domain/refusal.ts';
import { DAY, type Seconds } from '../../domain/time.ts';
import type { Aggregation, WindowTotal } from './aggregation.ts';
import { Groups, type SavedGroups } from './groups.ts';
import type { Key } from './key-numbers.ts';
import type { Operator, Passage, Push } from './stage.ts';
import type { Windows } from './windows.ts';

/** Any time since 1973 in milliseconds is beyond it. */
const MAX_TIME: Seconds = 1e11;

type SavedWindows<State> = [watermark: Seconds, Map<string, Seconds>, [number, SavedGroups<State>][]];

/** A stretch of time in which all records belong to the same open windows. */
interface Span<Window> {
  readonly from: Seconds;
  readonly to: Seconds;
  readonly windows: readonly Window[];
}

const NO_SPAN: Span<never> = { from: 0, to: 0, windows: [] };

export class WindowOperator<Item, State, Value> implements Operator<Item> {
  readonly #aggregation: Aggregation<Item, State, Value>;
  readonly #windows: Windows<Item>;
  readonly #next: Push<WindowTotal<Key, Value>>;
  readonly #passage: Passage;
  /** By their number, counted in steps from 1970. */
  readonly #open = new Map<number, Groups<Item, State, Value>>();
  readonly #newestByLane = new Map<string, Seconds>();
  #newestInBatch: Seconds = -Infinity;
  /** Windows that end by now are closed. */
  #watermark: Seconds = -Infinity;
  /** That of the last record, which most likely holds the next. */
  #span: Span<Groups<Item, State, Value>> = NO_SPAN;

  constructor(
    aggregation: Aggregation<Item, State, Value>,
    windows: Windows<Item>,
    next: Push<WindowTotal<Key, Value>>,
    passage: Passage,
  ) {
    this.#aggregation = aggregation;
    this.#windows = windows;
    this.#next = next;
    this.#passage = passage;
  }

  readonly push = (record: Item): void => {
    try {
      const time = this.#timeOf(record);
      const key = this.#aggregation.keyOf(record);
      if (!(time >= this.#span.from && time < this.#span.to)) this.#span = this.#spanAround(time);
      const { windows } = this.#span;
      for (let index = 0; index < windows.length; index++) windows[index].add(key, record);
      if (time > this.#newestInBatch) this.#newestInBatch = time;
    } catch (error) {
      this.#passage.fail(this.#aggregation.name, error, record);
    }
  };

  flush(ended: boolean): void {
    if (this.#passage.finite && !ended) return;
    const { size, early } = this.#windows;
    this.#span = NO_SPAN;
    this.#watermark = Math.max(this.#watermark, this.#reached());
    const due = [...this.#open.keys()].filter(
      (number) => ended || early || this.#end(number) <= this.#watermark,
    );
    for (const number of due.sort((a, b) => a - b)) {
      const end = this.#end(number);
      // A later run may add to the windows of input that has ended, so they are kept.
      const closes = end <= this.#watermark;
      for (const [key, value] of this.#window(number).take(closes || (ended && !this.#passage.finite)))
        this.#next({ key, start: end - size, end, value, final: closes || ended });
      if (closes) this.#open.delete(number);
    }
  }

  save(): SavedWindows<State> {
    const open = Array.from(this.#open, ([number, groups]): [number, SavedGroups<State>] => [
      number,
      groups.save(),
    ]);
    return [this.#watermark, this.#newestByLane, open];
  }

  absorb(saved: unknown): void {
    const [watermark, newest, open] = saved as SavedWindows<State>;
    this.#watermark = Math.max(this.#watermark, watermark);
    for (const [lane, time] of newest) this.#newestByLane.set(lane, time);
    for (const [number, groups] of open) this.#window(number).absorb(groups);
  }

  #timeOf(record: Item): Seconds {
    const { now } = this.#passage;
    // A clock that is set back must not make records late.
    if (!this.#windows.time) return Math.max(now, this.#watermark);
    const time = this.#windows.time(record);
    if (typeof time !== 'number' || !(Math.abs(time) < MAX_TIME))
      throw new Refusal(`its time, ${String(time)}, is not a number of seconds since 1970`);
    // It would close every window, and make all later records late.
    if (time > now + DAY && !this.#passage.finite)
      throw new Refusal(`its time, ${time} seconds since 1970, is over a day ahead of the clock`);
    return time;
  }

  #spanAround(time: Seconds): Span<Groups<Item, State, Value>> {
    const { size, step, offset = 0 } = this.#windows;
    const last = Math.floor((time - offset) / step);
    if (this.#end(last) <= this.#watermark)
      throw new Refusal(`it is late: its window closed at ${new Date(this.#end(last) * 1000).toJSON()}`);
    const first = Math.min(last, Math.floor((Math.max(time, this.#watermark) - size - offset) / step) + 1);
    const windows = Array.from({ length: last - first + 1 }, (_, index) => this.#window(first + index));
    const from = Math.max(this.#end(last) - size, this.#end(first - 1));
    return { from, to: Math.min(this.#end(last + 1) - size, this.#end(first)), windows };
  }

  /** The time up to which the input is taken to be complete. */
  #reached(): Seconds {
    const { batch, now, finite } = this.#passage;
    const { time, lateness = 0 } = this.#windows;
    if (finite) return -Infinity;
    if (!time) return now;
    const { lane = '' } = batch;
    const behind = batch.behind?.() ?? [];
    const newest = (name: string): Seconds => this.#newestByLane.get(name) ?? -Infinity;
    this.#newestByLane.set(lane, Math.max(newest(lane), this.#newestInBatch));
    this.#newestInBatch = -Infinity;
    return Math.min(Math.max(...this.#newestByLane.values()), ...behind.map(newest)) - lateness;
  }

  #end(number: number): Seconds {
    const { size, step, offset = 0 } = this.#windows;
    return number * step + offset + size;
  }

  #window(number: number): Groups<Item, State, Value> {
    let groups = this.#open.get(number);
    if (!groups) {
      groups = new Groups(this.#aggregation.aggregate);
      this.#open.set(number, groups);
    }
    return groups;
  }
}
