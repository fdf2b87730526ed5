import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Dialect, Row, SqlValue, Statement } from './database.ts';
import { fenced, StoreError } from './store.ts';

/**
 * What an error means. `busy`: another transaction was in the way. `lost`: the connection broke. `data`: the server
 * will never take these values. `refused`: anything else, such as a full disk, which an operator can mend.
 */
export type Fault = 'busy' | 'lost' | 'data' | 'refused';

/** Puts the deadline on one call to the server. */
export type InTime = <Result>(call: Promise<Result>) => Promise<Result>;

export interface Connection {
  /** Runs statements in a transaction, which the first call opens. Yields how many rows each one changed. */
  run(statements: readonly Statement[]): AsyncIterable<number>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
  change(sql: string, values: Row): Promise<number>;
  read(sql: string, values: Row): Promise<SqlValue[][]>;
  /** Opens a transaction that only reads. */
  snapshot(queries: readonly string[]): AsyncIterable<[query: number, rows: SqlValue[][]]>;
  /** Hands it back to the pool or, if it is not `sound`, drops it without waiting for the server. */
  release(sound: boolean): void;
}

/** A driver's pool of connections. It throws the driver's own errors. */
export interface Pool {
  readonly dialect: Dialect;
  connect(inTime: InTime): Promise<Connection>;
  fault(error: Error): Fault;
  close(): Promise<void>;
}

export const POOL_SIZE = 6;
const ATTEMPTS = 3;
const RETRY_MILLISECONDS = 50;

class Silence extends Error {}

/** A database across a network: deadlines, retries, and what a failure says of a commit. */
export class ServerDatabase implements Database {
  readonly dialect: Dialect;
  readonly isServer = true;
  readonly #pool: Pool;
  readonly #name: string;
  readonly #deadline: number;
  #closed: Promise<void> | undefined;

  /** `name` leads every error. */
  constructor(pool: Pool, name: string, deadlineMilliseconds: number) {
    this.dialect = pool.dialect;
    this.#pool = pool;
    this.#name = name;
    this.#deadline = deadlineMilliseconds;
  }

  write(statements: readonly Statement[]): Promise<void> {
    return this.#retrying(() => this.load([statements]));
  }

  async load(steps: AsyncIterable<readonly Statement[]> | Iterable<readonly Statement[]>): Promise<void> {
    const connection = await this.#connect();
    let committing = false;
    try {
      for await (const step of steps) {
        const statements = step.filter(({ rows }) => rows.length > 0);
        let index = 0;
        for await (const changed of connection.run(statements)) {
          if (statements[index++].fence && changed === 0) throw fenced();
        }
      }
      committing = true;
      await connection.commit();
      connection.release(true);
    } catch (error) {
      await this.#abandon(connection, error);
      throw this.#failure(error, committing || error instanceof Silence);
    }
  }

  change(sql: string, values: Row = []): Promise<number> {
    return this.#alone((connection) => connection.change(sql, values));
  }

  read<Result extends SqlValue[]>(sql: string, values: Row = []): Promise<Result[]> {
    return this.#alone((connection) => connection.read(sql, values) as Promise<Result[]>);
  }

  async *snapshot(queries: readonly string[]): AsyncIterable<[number, SqlValue[][]]> {
    const connection = await this.#connect();
    try {
      yield* connection.snapshot(queries);
    } catch (error) {
      throw this.#failure(error);
    } finally {
      connection.release(false);
    }
  }

  close(): Promise<void> {
    this.#closed ??= this.#inTime(this.#pool.close()).catch(() => {});
    return this.#closed;
  }

  /** A driver's own timeouts need the server to answer, and a connection that is cut off never does. */
  readonly #inTime: InTime = (call) =>
    new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Silence(`no answer within ${this.#deadline / 1000} s`));
      // An answer that came while this thread was busy is read before an immediate runs.
      const timer = setTimeout(() => setImmediate(giveUp), this.#deadline);
      call.then(resolve, reject).finally(() => clearTimeout(timer));
    });

  async #connect(): Promise<Connection> {
    const connecting = this.#pool.connect(this.#inTime);
    try {
      return await this.#inTime(connecting);
    } catch (error) {
      connecting.then((late) => late.release(false)).catch(() => {});
      throw new StoreError('unavailable', `cannot connect to ${this.#name}: ${describe(error)}`);
    }
  }

  /** One call outside any transaction. It is repeated if its connection breaks. */
  #alone<Result>(call: (connection: Connection) => Promise<Result>): Promise<Result> {
    return this.#retrying(async () => {
      const connection = await this.#connect();
      try {
        const result = await call(connection);
        connection.release(true);
        return result;
      } catch (error) {
        connection.release(false);
        throw this.#failure(error);
      }
    });
  }

  async #abandon(connection: Connection, error: unknown): Promise<void> {
    try {
      // After a failover only a new connection finds the server that can write.
      const sound = error instanceof StoreError || this.#is(error, 'busy', 'data');
      if (sound) await connection.rollback();
      connection.release(sound);
    } catch {
      connection.release(false);
    }
  }

  /** Only for what is known not to have committed. A pooled connection can be lost long before it is used. */
  async #retrying<Result>(work: () => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        const { kind, cause } = error as StoreError;
        if (attempt === ATTEMPTS || kind !== 'unavailable' || !this.#is(cause, 'busy', 'lost')) throw error;
      }
      await sleep(attempt * RETRY_MILLISECONDS);
    }
  }

  #is(error: unknown, ...faults: Fault[]): boolean {
    return error instanceof Error && !(error instanceof Silence) && faults.includes(this.#pool.fault(error));
  }

  #failure(error: unknown, inDoubt = false): StoreError {
    if (error instanceof StoreError) return error;
    const kind = inDoubt ? 'in-doubt' : this.#is(error, 'data') ? 'data' : 'unavailable';
    return new StoreError(kind, `${this.#name}: ${describe(error)}`, error);
  }
}

/** A host with several addresses fails with a code and no message. */
function describe(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message.replace(/\nHelp: \S+/g, '').replaceAll('\n', '; ') || String(code);
}
