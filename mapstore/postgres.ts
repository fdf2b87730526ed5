import pg from 'pg';
import {
  type Database,
  numbered,
  type Row,
  SNAPSHOT_PAGE_ROWS,
  type SqlValue,
  type Statement,
} from './database.ts';
import { endWriters, POSTGRES } from './postgres-dialect.ts';
import { type Connection, type Fault, type InTime, POOL_SIZE, ServerDatabase } from './server-database.ts';
import { badUrl, readServerUrl } from './server-url.ts';

const OPTIONS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'host', 'options'];
const SSL_MODES = ['disable', 'require', 'verify-ca', 'verify-full'];
const LOCK_NOT_AVAILABLE = '55P03';

/** By SQLSTATE. An error without one comes from the socket. */
function postgresFault(error: Error): Fault {
  const code = error instanceof pg.DatabaseError ? (error.code ?? '') : '08';
  if (/^(08|57P0[1235]|25P03)/.test(code)) return 'lost';
  if (/^(40|55P03)/.test(code)) return 'busy';
  // 54000 is a key too long for its index, but also a database that has run out of transaction ids.
  const tooLong = code === '54000' && !/^(GetNew|Extend)/.test((error as pg.DatabaseError).routine ?? '');
  return tooLong || /^2[123]/.test(code) ? 'data' : 'refused';
}

export function openPostgres(text: string): Database {
  const { url, password, deadlineMilliseconds } = readServerUrl(text, OPTIONS);
  const name = `PostgreSQL at ${url.searchParams.get('host') ?? url.host}${url.pathname}`;
  if (!SSL_MODES.includes(url.searchParams.get('sslmode') ?? 'disable'))
    throw badUrl(`must have an sslmode that is one of ${SSL_MODES.join(', ')}`);
  url.searchParams.set('uselibpqcompat', 'true');
  if (password) url.searchParams.set('password', password);

  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url.href,
    application_name: 'omloop',
    max: POOL_SIZE,
    connectionTimeoutMillis: deadlineMilliseconds,
    keepAlive: true,
    allowExitOnIdle: true,
    pipeline: true,
    types,
    onConnect: (client) => setUp(client as pg.Client, deadlineMilliseconds),
  });
  // The pool drops an idle connection that breaks. Unheard, its error would end the process.
  pool.on('error', () => {});
  return new ServerDatabase(
    {
      dialect: POSTGRES,
      connect: async (inTime) => new PostgresConnection(await pool.connect(), inTime, deadlineMilliseconds),
      fault: postgresFault,
      close: () => pool.end(),
    },
    name,
    deadlineMilliseconds,
  );
}

/** The server gives up before we do, so that its reason is heard, and it ends a transaction that we have left. */
async function setUp(client: pg.Client, deadline: number): Promise<void> {
  // Queries fail with the same error.
  client.on('error', () => {});
  const timer = setTimeout(() => client.connection.stream.destroy(), deadline);
  const { rows } = await client
    .query(
      `SELECT current_setting('server_encoding') AS encoding, set_config('lock_timeout', $1, false),
        set_config('statement_timeout', $2, false), set_config('idle_in_transaction_session_timeout', $3, false),
        set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)`,
      [0.4, 0.9, 1].map((share) => Math.round(share * deadline)),
    )
    .finally(() => clearTimeout(timer));
  if (rows[0].encoding !== 'UTF8') throw new Error(`its encoding is ${rows[0].encoding}, and must be UTF8`);
}

class PostgresConnection implements Connection {
  readonly #client: pg.PoolClient;
  readonly #inTime: InTime;
  readonly #deadline: number;
  #begun = false;
  #blocked = false;

  constructor(client: pg.PoolClient, inTime: InTime, deadline: number) {
    this.#client = client;
    this.#inTime = inTime;
    this.#deadline = deadline;
  }

  /** Sends everything before it waits, so a commit takes three round trips in all. */
  async *run(statements: readonly Statement[]): AsyncIterable<number> {
    // The server runs what follows a failed BEGIN outside any transaction, so that one is awaited.
    if (!this.#begun) await this.#call('BEGIN ISOLATION LEVEL READ COMMITTED');
    this.#begun = true;
    const sent = statements.map(({ sql, rows }) => Promise.all(rows.map((row) => this.#send(sql, row))));
    for (const answer of sent) answer.catch(() => {});
    try {
      for (const answer of sent) {
        yield (await this.#inTime(answer)).reduce((sum, { rowCount }) => sum + (rowCount ?? 0), 0);
      }
    } catch (error) {
      this.#blocked = (error as pg.DatabaseError).code === LOCK_NOT_AVAILABLE;
      throw error;
    }
  }

  async commit(): Promise<void> {
    await this.#call('COMMIT');
  }

  async rollback(): Promise<void> {
    await this.#call('ROLLBACK');
    if (this.#blocked) await this.#endOrphans();
  }

  async change(sql: string, values: Row): Promise<number> {
    return (await this.#call(sql, values)).rowCount ?? 0;
  }

  async read(sql: string, values: Row): Promise<SqlValue[][]> {
    return (await this.#call(sql, values)).rows;
  }

  async *snapshot(queries: readonly string[]): AsyncIterable<[number, SqlValue[][]]> {
    await this.#call('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    await this.#call("SET LOCAL idle_in_transaction_session_timeout = '10min'");
    for (const [index, query] of queries.entries()) {
      await this.#call(`DECLARE pages_${index} NO SCROLL CURSOR FOR ${query}`);
      for (;;) {
        const { rows } = await this.#call(`FETCH ${SNAPSHOT_PAGE_ROWS} FROM pages_${index}`);
        if (rows.length === 0) break;
        yield [index, rows];
      }
    }
  }

  release(sound: boolean): void {
    if (!sound) this.#client.connection.stream.destroy();
    this.#client.release(!sound);
  }

  /** No timeout of the server ends a writer that was cut off in the middle of sending a statement. */
  async #endOrphans(): Promise<void> {
    await this.#call(
      `${endWriters("relation IN (SELECT oid FROM pg_class WHERE relname LIKE 'omloop%head')")}
        AND state_change < clock_timestamp() - ? * interval '1 millisecond'`,
      [this.#deadline],
    );
  }

  #call(sql: string, values: Row = []): Promise<pg.QueryArrayResult> {
    return this.#inTime(this.#send(sql, values));
  }

  #send(sql: string, values: readonly unknown[]): Promise<pg.QueryArrayResult> {
    return this.#client.query({ text: numbered(sql, '$'), values: [...values], rowMode: 'array' });
  }
}
