import type { Journal } from '../../domain/journal.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { Database } from '../../mapstore/database.ts';
import { History } from '../../mapstore/history.ts';
import { openStored } from '../../mapstore/open.ts';
import type { Archive, Selection } from '../../pipelines/archive/archive.ts';
import { type ArchiveRecord, joined } from '../../pipelines/archive/record.ts';
import type { Commit } from '../../pipelines/archive/records.ts';
import { commitOf } from '../archive/catch-up.ts';
import { archiveOf } from '../archive/place.ts';
import { type Config, storeUrl } from '../config.ts';

/** A question about a time of which too little is kept. */
export class NotRecorded extends Refusal {}

/** Where the past is read from: the archive, and the store's journal. Either can be missing. */
export class Sources {
  readonly history: History | undefined;
  readonly #config: Config;
  readonly #database: Database | undefined;
  #archive: Archive | undefined;
  #days: Promise<string[]> | undefined;
  #trouble: string | undefined;

  /** An archive that is named can be read far from its store. */
  static async open(config: Config): Promise<Sources> {
    const { network, store, archive = 'off' } = config;
    const database = await openStored(storeUrl(config), network).catch((error) => {
      if (store !== undefined || archive === 'off') throw error;
      return undefined;
    });
    return new Sources(config, database);
  }

  private constructor(config: Config, database: Database | undefined) {
    this.#config = config;
    this.#database = database;
    this.history = database && new History(database);
  }

  /** The archive's days, as of the last `refresh`. While it is down there are none, and the journal may do. */
  days(): Promise<string[]> {
    this.#days ??= this.#readDays().catch(({ message }: Error) => {
      this.#trouble = message;
      return [];
    });
    return this.#days;
  }

  refresh(): void {
    this.#days = this.#trouble = undefined;
  }

  /** Of one of {@link days}. */
  read(selection: Selection): AsyncIterable<ArchiveRecord[]> {
    return (this.#archive as Archive).read(selection);
  }

  async *archived(selection: Omit<Selection, 'kind'>): AsyncGenerator<Commit, undefined> {
    for await (const page of joined(this.read({ ...selection, kind: 'commit' })))
      for (const { batch, raw } of page) yield { batch, journal: packr.unpack(raw as Uint8Array) as Journal };
  }

  async *stored(after: number): AsyncGenerator<Commit, undefined> {
    for await (const rows of this.history?.journal(after) ?? []) for (const row of rows) yield commitOf(row);
  }

  /** The journal's first commit from a batch on. */
  async storedFrom(batch: number): Promise<Commit | undefined> {
    for await (const commit of this.stored(batch - 1)) return commit;
    return undefined;
  }

  /** The journal's last commit that had ended in a given second, or at all. */
  async storedBy(time: Seconds = Number.MAX_SAFE_INTEGER - 1): Promise<Commit | undefined> {
    const batch = await this.history?.batchBefore(Math.floor(time) + 1);
    return batch ? this.storedFrom(batch) : undefined;
  }

  /** An archive that is down may well have what seems to be missing. */
  notRecorded(reason: string): Error {
    if (this.#trouble === undefined) return new NotRecorded(reason);
    return new Error(`the archive cannot be read (${this.#trouble}), and without it ${reason}`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#archive?.close(), this.#database?.close()]);
  }

  async #readDays(): Promise<string[]> {
    if (this.#config.archive === 'off') return [];
    this.#archive ??= await archiveOf(this.#config);
    return this.#archive.days();
  }
}
