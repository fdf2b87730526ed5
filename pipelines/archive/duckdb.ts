import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

export { appendRecords, createRecordTable } from './duckdb-records.ts';

export interface DuckDb extends AsyncDisposable {
  readonly instance: DuckDBInstance;
  /** Runs one statement at a time. `instance.connect()` gives another. */
  readonly connection: DuckDBConnection;
  close(): Promise<void>;
}

export interface Limits {
  readonly megabytes?: number;
  /** One for each core by default. */
  readonly threads?: number;
  /** Whether work that needs more memory goes on in a private temporary folder, which `close` removes. */
  readonly spills?: boolean;
}

/** A database in memory, which never reaches for the network. */
export async function openDuckDb({ megabytes = 512, threads, spills = true }: Limits = {}): Promise<DuckDb> {
  const folder = spills ? await mkdtemp(join(tmpdir(), 'omloop-duckdb-')) : '';
  const instance = await DuckDBInstance.create(':memory:', {
    memory_limit: `${megabytes}MB`,
    temp_directory: folder,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
    ...(threads && { threads: String(threads) }),
  });
  const connection = await instance.connect();
  const close = async (): Promise<void> => {
    connection.closeSync();
    instance.closeSync();
    if (spills) await rm(folder, { recursive: true, force: true });
  };
  return { instance, connection, close, [Symbol.asyncDispose]: close };
}
