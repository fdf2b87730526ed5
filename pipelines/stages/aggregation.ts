import type { Seconds } from '../../domain/time.ts';
import type { Aggregate } from './aggregates.ts';
import { Groups, type SavedGroups } from './groups.ts';
import type { Key } from './key-numbers.ts';
import type { Stage } from './stage.ts';
import { WindowOperator } from './window-operator.ts';
import type { Windows } from './windows.ts';

export interface Total<GroupKey, Value> {
  readonly key: GroupKey;
  readonly value: Value;
}

export interface WindowTotal<GroupKey, Value> extends Total<GroupKey, Value> {
  readonly start: Seconds;
  /** The first moment that is not in it. */
  readonly end: Seconds;
  /** False for an early value. */
  readonly final: boolean;
}

export interface Aggregation<Item, State, Value> {
  readonly name: string;
  readonly keyOf: (record: Item) => Key;
  readonly aggregate: Aggregate<Item, State, Value>;
}

export function totalsStage<Item, State, Value>({
  name,
  keyOf,
  aggregate,
}: Aggregation<Item, State, Value>): Stage<Item, Total<Key, Value>> {
  return {
    name,
    shape: 'totals',
    mergeable: aggregate.merge !== undefined,
    start(next, passage) {
      const groups = new Groups(aggregate);
      return {
        push(record) {
          try {
            groups.add(keyOf(record), record);
          } catch (error) {
            passage.fail(name, error, record);
          }
        },
        flush(ended) {
          if (ended || !passage.finite) for (const [key, value] of groups.take(false)) next({ key, value });
        },
        save: () => groups.save(),
        absorb: (saved) => groups.absorb(saved as SavedGroups<State>),
      };
    },
  };
}

export function windowsStage<Item, State, Value>(
  aggregation: Aggregation<Item, State, Value>,
  windows: Windows<Item>,
): Stage<Item, WindowTotal<Key, Value>> {
  const { size, step, offset = 0 } = windows;
  return {
    name: aggregation.name,
    shape: `windows ${size} ${step} ${offset}`,
    mergeable: aggregation.aggregate.merge !== undefined,
    start: (next, passage) => new WindowOperator(aggregation, windows, next, passage),
  };
}
