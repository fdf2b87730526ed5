import { HazelcastJsonValue, type IMap } from 'hazelcast-client';
import type { MirrorView } from './hazelcast-views.ts';

/** One map in Hazelcast, and the keys that we know it to hold. One call runs at a time. */
export class MapCopy {
  readonly view: MirrorView;
  readonly #map: IMap<string, HazelcastJsonValue>;
  #held = new Set<string>();

  constructor(view: MirrorView, map: IMap<string, HazelcastJsonValue>) {
    this.view = view;
    this.#map = map;
  }

  /** It follows later writes. */
  get held(): Iterable<string> {
    return this.#held;
  }

  /** Adds the indexes, and finds out which keys are there. */
  async survey(): Promise<void> {
    await this.#index();
    const keys = await this.#map.keySet();
    // Another program's key may be of a Java type that we could not name to delete it.
    const ours = keys.every((key) => typeof key === 'string');
    if (!ours) await this.#map.clear();
    this.#held = new Set(ours ? keys : []);
  }

  async hasItsSize(): Promise<boolean> {
    return (await this.#map.size()) === this.#held.size;
  }

  /** Sets or deletes these keys, as the grid has them now. */
  async write(keys: readonly string[]): Promise<void> {
    const entries: [string, HazelcastJsonValue][] = [];
    const gone: string[] = [];
    for (const key of keys) {
      const json = this.view.json(key);
      if (json !== undefined) entries.push([key, new HazelcastJsonValue(json)]);
      else if (this.#held.delete(key)) gone.push(key);
    }
    // An empty map can be destroyed, with its indexes, and keep its size.
    if (this.#held.size === 0 && entries.length > 0) await this.#index();
    for (const [key] of entries) this.#held.add(key);
    await Promise.all([this.#map.setAll(entries), ...gone.map((key) => this.#map.delete(key))]);
  }

  /** Writes those that differ, so that the cluster's listeners hear only of real changes. */
  async repair(keys: readonly string[]): Promise<void> {
    // What cannot be read is overwritten. If the connection is at fault, that fails too.
    const found = new Map(await this.#map.getAll([...keys]).catch(() => []));
    const agrees = (key: string): boolean => {
      const value = found.get(key);
      return value instanceof HazelcastJsonValue && value.toString() === this.view.json(key);
    };
    await this.write(keys.filter((key) => !agrees(key)));
  }

  async #index(): Promise<void> {
    for (const index of this.view.indexes) await this.#map.addIndex(index);
  }
}
