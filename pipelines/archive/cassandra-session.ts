import cassandra from 'cassandra-driver';
import type { CassandraSettings } from './cassandra-url.ts';

export type Row = cassandra.types.Row;

export interface Page {
  readonly rows: readonly Row[];
  readonly next?: () => Promise<Page>;
}

/** A row to be written. Its first value is its partition's key. A value that is `undefined` writes nothing. */
export interface Insert {
  readonly values: unknown[];
  readonly bytes: number;
}

const { consistencies, protocolVersion, responseErrorCodes } = cassandra.types;

/** What a row takes in a batch besides its content. */
export const KEY_BYTES = 150;

/** Below the 50 KiB at which a server refuses a batch by default. */
const BATCH_BYTES = 40_000;
const BATCH_ROWS = 100;
const IN_FLIGHT = 16;

/** Statements on one keyspace, at LOCAL_QUORUM. Each can be repeated, and each failure says where and why. */
export class Session {
  readonly settings: CassandraSettings;
  readonly #client: cassandra.Client;

  constructor(settings: CassandraSettings) {
    const { contactPoints, port, datacenter, credentials, tls, deadlineMilliseconds } = settings;
    this.settings = settings;
    this.#client = new cassandra.Client({
      contactPoints,
      localDataCenter: datacenter,
      credentials,
      sslOptions: tls,
      protocolOptions: { port, maxVersion: protocolVersion.v4 },
      socketOptions: { connectTimeout: deadlineMilliseconds, readTimeout: deadlineMilliseconds },
      queryOptions: { consistency: consistencies.localQuorum, prepare: true, isIdempotent: true },
      encoding: { useUndefinedAsUnset: true, useBigIntAsLong: true },
    });
  }

  /** A table's name in a statement. */
  table(name: string): string {
    return `"${this.settings.keyspace}".omloop_${name}`;
  }

  /** The data centre of each node, whether it is up or down. */
  datacenters(): string[] {
    return this.#client.hosts.values().flatMap(({ datacenter }) => datacenter ?? []);
  }

  async page(query: string, values: unknown[], fetchSize?: number, pageState?: string): Promise<Page> {
    const result = await this.#client.execute(query, values, { fetchSize, pageState }).catch(this.#fail);
    const next = (): Promise<Page> => this.page(query, values, fetchSize, result.pageState);
    return { rows: result.rows ?? [], next: result.pageState ? next : undefined };
  }

  /** Gives all the rows, so it is for changes and small answers. */
  async run(query: string, ...values: unknown[]): Promise<Row[]> {
    let page = await this.page(query, values);
    const rows = [...page.rows];
    while (page.next) {
      page = await page.next();
      rows.push(...page.rows);
    }
    return rows;
  }

  /** In unlogged batches, each to one partition. */
  async insert(table: string, columns: readonly string[], rows: readonly Insert[]): Promise<void> {
    const query = `INSERT INTO ${this.table(table)} (${columns}) VALUES (${columns.map(() => '?')})`;
    const batches = Map.groupBy(rows, ({ values }) => values[0])
      .values()
      .flatMap(batchesOf);
    await inParallel([...batches], (batch) =>
      this.#client
        .batch(
          batch.map(({ values }) => ({ query, params: values })),
          { logged: false },
        )
        .catch(this.#fail),
    );
  }

  close(): Promise<void> {
    return this.#client.shutdown();
  }

  readonly #fail = (error: Error): never => {
    const { contactPoints, keyspace } = this.settings;
    throw new Error(`Cassandra at ${contactPoints}/${keyspace}: ${causeOf(error, this.settings)}`);
  };
}

/** Does a few at a time, and gives the results in order. After a failure it begins no more. */
export async function inParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  // A loop that fails closes a generator, and so ends the others.
  const left = (function* () {
    yield* items.entries();
  })();
  const worker = async (): Promise<void> => {
    for (const [index, item] of left) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(IN_FLIGHT, items.length) }, worker));
  return results;
}

function* batchesOf(rows: readonly Insert[]): Generator<Insert[]> {
  let [batch, bytes]: [Insert[], number] = [[], 0];
  for (const row of rows) {
    if (batch.length === BATCH_ROWS || (batch.length > 0 && bytes + row.bytes > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(row);
    bytes += row.bytes;
  }
  yield batch;
}

function causeOf(error: Error | string, settings: CassandraSettings): string {
  const { datacenter, tls } = settings;
  if (typeof error === 'string') return `no node of ${datacenter} is up`;
  if (error instanceof cassandra.errors.NoHostAvailableError) {
    const causes = Object.values<Error | string | null>(error.innerErrors ?? {}).filter((each) => !!each);
    return [...new Set(causes.map((each) => causeOf(each as Error, settings)))].join('; ') || error.message;
  }
  const { code, message } = error as Error & { code?: string | number };
  if (code === responseErrorCodes.unavailableException)
    return `too few copies are up in ${datacenter}: ${message}`;
  if (/requires authentication/.test(message)) return 'it asks for a user and a password';
  if (tls && /^(ECONNRESET|EPROTO|ERR_SSL_WRONG)/.test(String(code)))
    return `${message.trim()} (if it has no TLS, add tls=no to the URL)`;
  return message.trim();
}
