import { Refusal } from '../../domain/refusal.ts';
import type { Aggregate } from './aggregates.ts';
import { type Total, totalsStage, type WindowTotal, windowsStage } from './aggregation.ts';
import type { Sink, Source } from './contracts.ts';
import type { Key } from './key-numbers.ts';
import { Pipeline } from './pipeline.ts';
import { filterStage, flatMapStage, mapStage, type Stage } from './stage.ts';
import type { Windows } from './windows.ts';

export interface Grouped<Item, GroupKey> {
  /** On endless input, the totals that a batch has changed come out after it. */
  aggregate<State, Value = State>(
    aggregate: Aggregate<Item, State, Value>,
    name?: string,
  ): Flow<Total<GroupKey, Value>>;
  window(windows: Windows<Item>): Windowed<Item, GroupKey>;
}

export interface Windowed<Item, GroupKey> {
  /** A record counts in those of its windows that are still open. If none is, it is set aside as late. */
  aggregate<State, Value = State>(
    aggregate: Aggregate<Item, State, Value>,
    name?: string,
  ): Flow<WindowTotal<GroupKey, Value>>;
}

export function from<Item>(source: Source<Item>): Flow<Item> {
  return new Flow(source, []);
}

/**
 * A source and the stages after it. Their functions are synchronous. One that throws a `Refusal` or a `SyntaxError`
 * sets its record aside. Any other error ends the run, and names the stage.
 */
export class Flow<Item> {
  readonly #source: Source<unknown>;
  readonly #stages: readonly Stage[];

  constructor(source: Source<unknown>, stages: readonly Stage[]) {
    this.#source = source;
    this.#stages = stages;
  }

  map<Out>(map: (record: Item) => Out, name?: string): Flow<Out> {
    return this.#then(mapStage(this.#name('map', map, name), map));
  }

  filter<Kept extends Item>(keeps: (record: Item) => record is Kept, name?: string): Flow<Kept>;
  filter(keeps: (record: Item) => unknown, name?: string): Flow<Item>;
  filter(keeps: (record: Item) => unknown, name?: string): Flow<Item> {
    return this.#then(filterStage(this.#name('filter', keeps, name), keeps));
  }

  flatMap<Out>(expand: (record: Item) => Iterable<Out>, name?: string): Flow<Out> {
    return this.#then(flatMapStage(this.#name('flatMap', expand, name), expand));
  }

  groupBy<GroupKey extends Key>(keyOf: (record: Item) => GroupKey): Grouped<Item, GroupKey> {
    return {
      aggregate: (aggregate, name) =>
        this.#then(totalsStage({ name: this.#name('aggregate', keyOf, name), keyOf, aggregate })),
      window: (windows) => ({
        aggregate: (aggregate, name) =>
          this.#then(windowsStage({ name: this.#name('window', keyOf, name), keyOf, aggregate }, windows)),
      }),
    };
  }

  to(sink: Sink<Item>): Pipeline {
    return new Pipeline(this.#source, this.#stages, sink as Sink<unknown>);
  }

  #then<Out>(stage: Stage): Flow<Out> {
    return new Flow(this.#source, [...this.#stages, stage]);
  }

  /** As in `2 flatMap words`. */
  #name(kind: string, work: unknown, given: string | undefined): string {
    const name =
      given ?? `${this.#stages.length + 1} ${kind} ${(work as { name?: string })?.name ?? ''}`.trim();
    if (typeof work !== 'function' || Object.prototype.toString.call(work).includes('Async'))
      throw new Refusal(`stage "${name}" needs a function that is not async`);
    return name;
  }
}
