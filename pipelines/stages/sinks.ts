import type { Writable } from 'node:stream';
import { promisify } from 'node:util';
import type { Grid, GridMap } from '../../grid/index.ts';
import type { Sink } from './contracts.ts';

/** Hands each batch to a function, and waits for it. After a crash it is given again what followed the checkpoint. */
export function callback<Item>(write: (records: Item[]) => unknown, name = 'callback'): Sink<Item> {
  return { name, open: () => ({ write: (records) => write(records) }) };
}

/** A line of JSON for each record. After a crash, the lines that followed the checkpoint are written again. */
export function log(stream: Writable = process.stdout): Sink<unknown> {
  const write = promisify((text: string, done: (error?: Error | null) => void) => stream.write(text, done));
  return callback((records) => write(records.map((record) => `${JSON.stringify(record)}\n`).join('')), 'log');
}

/**
 * Sets each record's `key` to its `value`, in one grid transaction for each batch. A value of undefined deletes.
 * The map is saved in each checkpoint.
 */
export function gridMap<Value>(
  grid: Grid,
  map: Pick<GridMap<Value>, 'name' | 'get' | 'set' | 'keys'>,
): Sink<{ readonly key: string; readonly value: Value | undefined }> {
  type Entry = { readonly key: string; readonly value: Value | undefined };
  const write = (entries: Entry[]): void =>
    grid.transact(() => {
      for (const { key, value } of entries) {
        if (typeof key !== 'string')
          throw new TypeError(`a map's key must be text, and this is ${JSON.stringify(key)}`);
        map.set(key, value);
      }
    });
  return {
    name: `map ${map.name}`,
    open: () => ({
      write,
      save: () => Array.from(map.keys(), (key): Entry => ({ key, value: map.get(key) })),
      restore: (saved) => write(saved as Entry[]),
    }),
  };
}
