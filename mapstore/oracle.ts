import oracledb from 'oracledb';
import {
  type Database,
  numbered,
  type Row,
  SNAPSHOT_PAGE_ROWS,
  type SqlValue,
  type Statement,
} from './database.ts';
import { ORACLE } from './oracle-dialect.ts';
import {
  type Connection,
  type Fault,
  type InTime,
  POOL_SIZE,
  type Pool,
  ServerDatabase,
} from './server-database.ts';
import { badUrl, readServerUrl } from './server-url.ts';
import { StoreError } from './store.ts';

const BUSY = [54, 60, 8177, 30006];
const DATA = [1, 1400, 1407, 1426, 1438, 1461, 1722, 1839, 1841, 1843, 1847, 1861, 12899];
const LOST = /^NJS-(003|040|064|065|076|123|500|501|503|510|511|518|521)$/;

/** Sort by bytes, as paging by key needs, and let no commit return before it is on disk. */
const SESSION = `ALTER SESSION SET NLS_SORT = BINARY NLS_COMP = BINARY COMMIT_WAIT = 'FORCE_WAIT'`;
const CHARACTER_SET = `SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'`;

/** A LOB comes inside its row, and not as a handle that costs more round trips. */
const READING: oracledb.ExecuteOptions = {
  outFormat: oracledb.OUT_FORMAT_ARRAY,
  fetchArraySize: 500,
  fetchTypeHandler({ dbType }) {
    if (dbType === oracledb.DB_TYPE_CLOB) return { type: oracledb.DB_TYPE_VARCHAR };
    return dbType === oracledb.DB_TYPE_BLOB ? { type: oracledb.DB_TYPE_RAW } : undefined;
  },
};

function oracleFault(error: Error): Fault {
  const { errorNum = 0, code = '', isRecoverable } = error as oracledb.DBError & { isRecoverable?: boolean };
  if (isRecoverable || LOST.test(code)) return 'lost';
  if (BUSY.includes(errorNum)) return 'busy';
  // NJS-115 is a number that Oracle cannot hold.
  return DATA.includes(errorNum) || code === 'NJS-115' ? 'data' : 'refused';
}

export function openOracle(text: string): Database {
  const { url, user, password, deadlineMilliseconds } = readServerUrl(text, ['tls', 'wallet', 'thick']);
  if (!user || !url.hostname || !/^\/[\w.$-]+$/.test(url.pathname))
    throw badUrl('must look like oracle://user:password@host:port/service');
  if (!password) throw badUrl('needs a password, a password_file, or OMLOOP_STORE_PASSWORD');
  const [tls, thick] = ['tls', 'thick'].map((name) => {
    const value = url.searchParams.get(name) ?? 'no';
    if (value !== 'yes' && value !== 'no') throw badUrl(`must have ${name}=yes or ${name}=no`);
    return value === 'yes';
  });
  const wallet = url.searchParams.get('wallet') ?? undefined;
  if (wallet && (thick || !tls)) throw badUrl('can have a wallet only with tls=yes, and without thick=yes');
  if (thick) loadOracleClient();

  const address = `${url.hostname}:${url.port || 1521}${url.pathname}`;
  const timeouts = `expire_time=1&connect_timeout=${Math.ceil(deadlineMilliseconds / 1000)}`;
  const pool = new OraclePool(deadlineMilliseconds, {
    user,
    password,
    connectString: `${tls ? 'tcps' : 'tcp'}://${address}?${timeouts}`,
    walletLocation: wallet,
    walletPassword: wallet && process.env.OMLOOP_STORE_WALLET_PASSWORD,
  });
  return new ServerDatabase(pool, `Oracle at ${address}`, deadlineMilliseconds);
}

function loadOracleClient(): void {
  try {
    oracledb.initOracleClient();
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    throw new StoreError('unavailable', `thick=yes needs the Oracle Client libraries: ${reason}`);
  }
}

/**
 * In thin mode `close` waits behind a call that hangs, and ignores `drop`. So a connection that is not sound takes
 * its pool with it, and the next call makes a new one.
 */
class OraclePool implements Pool {
  readonly dialect = ORACLE;
  readonly fault = oracleFault;
  readonly #deadline: number;
  readonly #attributes: oracledb.PoolAttributes;
  #current: Promise<oracledb.Pool> | undefined;
  #closed = false;

  constructor(deadline: number, attributes: oracledb.PoolAttributes) {
    this.#deadline = deadline;
    this.#attributes = {
      ...attributes,
      poolMax: POOL_SIZE,
      queueTimeout: deadline,
      sessionCallback: (connection, _tag, done) => void setUp(connection).then(() => done(), done),
    };
  }

  async connect(inTime: InTime): Promise<Connection> {
    if (this.#closed) throw new Error('the store is closed');
    this.#current ??= oracledb.createPool(this.#attributes);
    const pool = this.#current;
    try {
      const connection = await inTime(pool.then((made) => made.getConnection()));
      connection.callTimeout = Math.round(0.9 * this.#deadline);
      return new OracleConnection(connection, inTime, () => void this.#retire(pool));
    } catch (error) {
      void this.#retire(pool);
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    if (this.#current) await this.#retire(this.#current);
  }

  async #retire(pool: Promise<oracledb.Pool>): Promise<void> {
    if (pool !== this.#current) return;
    this.#current = undefined;
    await pool.then((made) => made.close(this.#deadline / 1000)).catch(() => {});
  }
}

async function setUp(connection: oracledb.Connection): Promise<void> {
  await connection.execute(SESSION);
  const name = (await connection.execute<[string]>(CHARACTER_SET, [], READING)).rows?.[0][0];
  if (name !== 'AL32UTF8') throw new Error(`its character set is ${name}, and must be AL32UTF8`);
}

class OracleConnection implements Connection {
  readonly #connection: oracledb.Connection;
  readonly #inTime: InTime;
  readonly #retirePool: () => void;

  constructor(connection: oracledb.Connection, inTime: InTime, retirePool: () => void) {
    this.#connection = connection;
    this.#inTime = inTime;
    this.#retirePool = retirePool;
  }

  async *run(statements: readonly Statement[]): AsyncIterable<number> {
    for (const statement of statements) {
      const [sql, rows] = [numbered(statement.sql, ':'), statement.rows as SqlValue[][]];
      const bindDefs = rows[0].map((_, column) => bindDef(rows.map((row) => row[column])));
      const call: Promise<{ rowsAffected?: number }> =
        bindDefs.length === 0
          ? this.#connection.execute(sql)
          : this.#connection.executeMany(sql, rows, { bindDefs });
      yield (await this.#inTime(call)).rowsAffected ?? 0;
    }
  }

  commit(): Promise<void> {
    return this.#inTime(this.#connection.commit());
  }

  rollback(): Promise<void> {
    return this.#inTime(this.#connection.rollback());
  }

  async change(sql: string, values: Row): Promise<number> {
    const call = this.#connection.execute(numbered(sql, ':'), [...values], { autoCommit: true });
    return (await this.#inTime(call)).rowsAffected ?? 0;
  }

  async read(sql: string, values: Row): Promise<SqlValue[][]> {
    const call = this.#connection.execute<SqlValue[]>(numbered(sql, ':'), [...values], READING);
    return (await this.#inTime(call)).rows ?? [];
  }

  async *snapshot(queries: readonly string[]): AsyncIterable<[number, SqlValue[][]]> {
    await this.#inTime(this.#connection.execute('SET TRANSACTION READ ONLY'));
    const options = { ...READING, resultSet: true, fetchArraySize: SNAPSHOT_PAGE_ROWS };
    for (const [index, query] of queries.entries()) {
      const { resultSet } = await this.#inTime(this.#connection.execute<SqlValue[]>(query, [], options));
      const pages = resultSet as oracledb.ResultSet<SqlValue[]>;
      for (;;) {
        const rows = await this.#inTime(pages.getRows(SNAPSHOT_PAGE_ROWS));
        if (rows.length === 0) break;
        yield [index, rows];
      }
      await this.#inTime(pages.close());
    }
  }

  /** Closing rolls back what is open. */
  release(sound: boolean): void {
    this.#connection.close().catch(() => {});
    if (!sound) this.#retirePool();
  }
}

/** `executeMany` needs the size of the longest value, in bytes. */
function bindDef(values: readonly SqlValue[]): oracledb.BindDefinition {
  const present = values.filter((value) => value !== null);
  if (typeof present[0] === 'number') return { type: oracledb.DB_TYPE_NUMBER };
  const maxSize = Math.max(1, ...present.map((value) => Buffer.byteLength(value as string | Uint8Array)));
  return {
    type: present[0] instanceof Uint8Array ? oracledb.DB_TYPE_RAW : oracledb.DB_TYPE_VARCHAR,
    maxSize,
  };
}
