import type { GridMap } from '../../grid/map.ts';
import { packr, unpackValue } from '../batch-statements.ts';
import type { Database } from '../database.ts';
import { fromName } from '../names.ts';
import type { Batch, Head, OutboxRecord } from '../store.ts';

/** A key's new value, or undefined where it is gone. */
export type Write = readonly [map: GridMap<unknown>, key: string, value: unknown];

/** What a follower needs of a batch. */
export interface LoggedCommit {
  readonly head: Head;
  readonly writes: readonly Write[];
  readonly changes: readonly OutboxRecord[];
  readonly commands: Batch['commands'];
}

/** The last few minutes of commits, whole. */
export class CommitLog {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** In order. Writes to maps that are not given, such as those of a later version, are left out. */
  async after(batch: number, limit: number, maps: Iterable<GridMap<unknown>>): Promise<LoggedCommit[]> {
    const sql = `SELECT body FROM omloop_commits WHERE batch > ? ORDER BY batch ${this.#database.dialect.limit(limit)}`;
    const rows = await this.#database.read<[Uint8Array]>(sql, [batch]);
    if (rows.length === 0) return [];
    const byName = new Map(Array.from(maps, (map) => [map.name, map]));
    return rows.map(([body]) => {
      const { entries, ...rest } = packr.unpack(body);
      const writes: Write[] = [];
      for (const [name, key, value] of entries) {
        const map = byName.get(name);
        if (map) writes.push([map, fromName(key), value && unpackValue(map, value)]);
      }
      return { ...rest, writes };
    });
  }

  async dropUpTo(batch: number): Promise<void> {
    await this.#database.change('DELETE FROM omloop_commits WHERE batch <= ?', [batch]);
  }
}
