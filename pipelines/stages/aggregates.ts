import { Refusal } from '../../domain/refusal.ts';

/** Folds a group's records into a state, which must be plain data: it goes into checkpoints and between threads. */
export interface Aggregate<Item, State, Value = State> {
  create(): State;
  /** It may change `state` and return it. */
  add(state: State, record: Item): State;
  /** With this, threads can share finite input. The order of records must then not matter. */
  merge?(state: State, other: State): State;
  /** By default, a copy of the state. */
  finish?(state: State): Value;
}

export function count(): Aggregate<unknown, number> {
  return { create: () => 0, add: (total) => total + 1, merge: (total, other) => total + other };
}

export function sum<Item>(of: (record: Item) => number): Aggregate<Item, number> {
  return {
    create: () => 0,
    add: (total, record) => total + finite(of(record)),
    merge: (total, other) => total + other,
  };
}

export function mean<Item>(of: (record: Item) => number): Aggregate<Item, [number, number], number> {
  return {
    create: () => [0, 0],
    add: ([total, records], record) => [total + finite(of(record)), records + 1],
    merge: ([total, records], other) => [total + other[0], records + other[1]],
    finish: ([total, records]) => total / records,
  };
}

/** One missing value would spoil a total for good. */
function finite(value: number): number {
  if (!Number.isFinite(value)) throw new Refusal(`expected a number, and got ${JSON.stringify(value)}`);
  return value;
}
