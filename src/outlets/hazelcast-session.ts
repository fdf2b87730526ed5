import type { Client } from 'hazelcast-client';
import type { ChangeSet } from '../../grid/grid.ts';
import { Backlog } from '../desk/backlog.ts';
import { MapCopy } from './hazelcast-copy.ts';
import { Cursor, type Position } from './hazelcast-cursor.ts';
import type { MirrorView } from './hazelcast-views.ts';

/** This many entries are made into JSON before the event loop gets its turn. */
const SLICE = 100;

export interface Source {
  readonly views: readonly MirrorView[];
  /** The last commit. */
  position(): Omit<Position, 'complete'>;
  /** Is told each time that the cluster answers. */
  onProgress(): void;
}

/** The mirror's work over one connection. A step that gives false has met another writer, and calls for a rebuild. */
export class Session {
  readonly #source: Source;
  readonly #cursor: Cursor;
  readonly #copies: Readonly<Record<string, MapCopy>>;
  #changed = new Backlog();
  #unwritten = 0;
  readonly #unchecked = new Backlog();

  static async open(client: Client, prefix: string, source: Source): Promise<Session> {
    const copies: Record<string, MapCopy> = {};
    for (const view of source.views)
      copies[view.name] = new MapCopy(view, await client.getMap(`${prefix}.${view.name}`));
    return new Session(source, new Cursor(await client.getMap(`${prefix}.mirror`)), copies);
  }

  private constructor(source: Source, cursor: Cursor, copies: Record<string, MapCopy>) {
    this.#source = source;
    this.#cursor = cursor;
    this.#copies = copies;
  }

  get lag(): number {
    return this.#changed.size + this.#unwritten;
  }

  note(changes: ChangeSet): void {
    for (const view of this.#source.views)
      for (const change of changes) for (const key of view.touched(change)) this.#changed.add(view.name, key);
  }

  /** Compares every entry on either side, whatever the cursor says: a leader may have died between two writes. */
  async rebuild(): Promise<boolean> {
    await this.#isOurs();
    await this.#cursor.write({ ...this.#source.position(), complete: false });
    for (const [name, copy] of Object.entries(this.#copies)) {
      await copy.survey();
      this.#source.onProgress();
      for (const key of [...copy.held, ...copy.view.source.keys()]) this.#changed.add(name, key);
    }
    return this.#drain('repair');
  }

  /** Writes what has been committed since the last step. */
  async follow(): Promise<boolean> {
    return this.#drain('write');
  }

  /** Looks for lost and added entries, and compares the next slice, so that in time any stray write is undone. */
  async audit(): Promise<boolean> {
    const copies = Object.values(this.#copies);
    const sizes = await Promise.all(copies.map((copy) => copy.hasItsSize()));
    if (sizes.includes(false) || !(await this.#isOurs())) return false;
    if (this.#unchecked.size === 0)
      for (const { view, held } of copies) for (const key of held) this.#unchecked.add(view.name, key);
    for (const [name, keys] of this.#unchecked.take(SLICE)) await this.#copies[name].repair(keys);
    return true;
  }

  /** Keys that change meanwhile wait for the next step, so the cursor moves under any load. */
  async #drain(how: 'write' | 'repair'): Promise<boolean> {
    const position = this.#source.position();
    const writing = this.#changed;
    this.#changed = new Backlog();
    this.#unwritten = writing.size;
    do {
      if (!(await this.#isOurs())) return false;
      for (const [name, keys] of writing.take(SLICE)) await this.#copies[name][how](keys);
      this.#unwritten = writing.size;
    } while (this.#unwritten > 0);
    // If we were deposed since the last look, this is how the new leader learns of our late writes.
    await this.#cursor.write({ ...position, complete: true });
    return true;
  }

  async #isOurs(): Promise<boolean> {
    const ours = await this.#cursor.isOurs(this.#source.position());
    this.#source.onProgress();
    return ours;
  }
}
