import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { inspect } from 'node:util';
import oracledb from 'oracledb';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase, openStore } from '../../mapstore/open.ts';
import { ORACLE } from '../../mapstore/oracle-dialect.ts';
import { Reports } from '../../mapstore/reports.ts';
import { MIGRATIONS, TABLES } from '../../mapstore/tables.ts';
import { batchAfter, entries, fullBatch, put, reportOn, startedAt } from './batches.ts';
import { closedPort } from './cable.ts';

// No server takes part here. The driver's own checks and SQL parser do, above a transport that only records.
const require = createRequire(import.meta.url);
const { Statement } = require('oracledb/lib/thin/statement.js');
const { transformErr } = require('oracledb/lib/errors.js');

const RESERVED =
  `ACCESS ADD ALL ALTER AND ANY AS ASC AUDIT BETWEEN BY CHAR CHECK CLUSTER COLUMN COLUMN_VALUE COMMENT
  COMPRESS CONNECT CREATE CURRENT DATE DECIMAL DEFAULT DELETE DESC DISTINCT DROP ELSE EXCLUSIVE EXISTS FILE FLOAT FOR
  FROM GRANT GROUP HAVING IDENTIFIED IMMEDIATE IN INCREMENT INDEX INITIAL INSERT INTEGER INTERSECT INTO IS LEVEL LIKE
  LOCK LONG MAXEXTENTS MINUS MLSLABEL MODE MODIFY NESTED_TABLE_ID NOAUDIT NOCOMPRESS NOT NOWAIT NULL NUMBER OF OFFLINE
  ON ONLINE OPTION OR ORDER PCTFREE PRIOR PUBLIC RAW RENAME RESOURCE REVOKE ROW ROWID ROWNUM ROWS SELECT SESSION SET
  SHARE SIZE SMALLINT START SUCCESSFUL SYNONYM SYSDATE TABLE THEN TO TRIGGER UID UNION UNIQUE UPDATE USER VALIDATE
  VALUES VARCHAR VARCHAR2 VIEW WHENEVER WHERE WITH`.split(/\s+/);

const ANSWERS = [
  [/NLS_CHARACTERSET/, [['AL32UTF8']]],
  [/FROM omloop_head/, [['stream', 1, 0, 0, 0, 0, 0]]],
  [/MAX\(stored_at\)/, [[5, 1]]],
  [/MIN\(batch\)/, [[null]]],
];

const oraError = (errorNum) =>
  transformErr(Object.assign(new Error(`ORA-${String(errorNum).padStart(5, '0')}: it failed`), { errorNum }));

async function recorded() {
  const [calls, hooks] = [[], { before: async (_sql) => {} }];
  async function execute(sql, _count, binds) {
    await hooks.before(sql);
    calls.push({ sql, binds });
    return { rowsAffected: 1 };
  }
  const pools = vi.spyOn(oracledb, 'createPool').mockImplementation(async ({ sessionCallback }) => ({
    close: async () => {},
    async getConnection() {
      const connection = new oracledb.Connection();
      const [commit, rollback] = ['COMMIT', 'ROLLBACK'].map((sql) => () => execute(sql, 1, []));
      const idle = () => {};
      const lock = { _acquireLock: idle, _releaseLock: idle, _getConnImpl: () => connection._impl };
      connection._impl = { ...lock, execute, commit, rollback, close: idle, setCallTimeout: idle };
      const checked = connection.execute.bind(connection);
      connection.execute = async (sql, ...rest) => ({
        ...(await checked(sql, ...rest)),
        rows: ANSWERS.find(([query]) => query.test(sql))?.[1] ?? [],
      });
      await new Promise((resolve, reject) =>
        sessionCallback(connection, '', (error) => (error ? reject : resolve)(error)),
      );
      return connection;
    },
  }));
  onTestFinished(() => pools.mockRestore());
  const url = `oracle://omloop:p%40ss@127.0.0.1:${await closedPort()}/FREEPDB1?deadline=0.5`;
  const store = await openStore(url);
  return { url, calls, hooks, pools, store, head: await store.head() };
}

test('names and keys are within the limits of 19c', () => {
  for (const { name, keys, columns, types } of [MIGRATIONS, ...TABLES]) {
    expect(
      [name, ...columns].filter((word) => word.length > 30 || RESERVED.includes(word.toUpperCase())),
    ).toEqual([]);
    const declared = types.map((type) => ORACLE.types[type]);
    const bytes = declared.map((type) => Number(/VARCHAR2\((\d+) BYTE/.exec(type)?.[1] ?? 22));
    const LONGEST_INDEX_KEY = 6398;
    expect(Math.max(...bytes)).toBeLessThanOrEqual(4000);
    expect(bytes.slice(0, keys.length).reduce((sum, size) => sum + size)).toBeLessThan(LONGEST_INDEX_KEY);
    expect(declared.slice(0, -1).join(), 'a long value must be bound last').not.toContain('LOB');
  }
});

test('the driver takes every statement and bind, and none is known to fail on 19c', async () => {
  const { url, calls, pools, store, head } = await recorded();
  const changes = [put('', 'x'.repeat(100_000)), put('🚆'.repeat(500), {}), put('gone', undefined)];

  await store.commit({ ...fullBatch(head), changes });
  await Promise.all([entries(store), store.offsets(), store.outbox('conflicts', 0, 9), store.command('')]);
  await store.prune({ history: 9, deadLetters: 9, delivered: head.written });

  expect(pools.mock.calls).toMatchObject([[{ user: 'omloop', password: 'p@ss' }]]);
  const reports = new Reports(await openDatabase(url));
  await Promise.all([reports.replace(...reportOn('2027-01-04')), reports.daysOver()]);

  expect(calls.filter(({ sql }) => /^INSERT/.test(sql))).toHaveLength(TABLES.length + 1);
  await store.beginStream(head, { map: 'conflicts' }, { stream: head.stream, batch: 1 });
  await reports.reopen('2027-01-04');
  for (const { sql, binds } of calls) {
    const parsed = new Statement();
    parsed._prepare(sql);
    expect(parsed.bindInfoList, sql).toHaveLength(binds.length);
    expect(sql).not.toMatch(/\?|\b(AS|LIMIT|BOOLEAN|TRUE|FALSE|EXISTS|ON CONFLICT|MERGE)\b/i);
    expect(sql.endsWith(';'), sql).toBe(parsed.isPlSql);
    expect(sql.includes('CREATE'), 'a CREATE must be safe to run again').toBe(parsed.isPlSql);
    expect(binds.flatMap(({ values }) => values)).not.toContain('');
    expect(binds.filter(({ type }) => type.name.includes('LOB'))).toEqual([]);
  }
});

test('many rows take few calls', async () => {
  const { calls, store, head } = await recorded();
  calls.length = 0;

  await store.commit(
    batchAfter(head, { changes: Array.from({ length: 3000 }, (_, key) => put(`${key}`, key)) }),
  );

  const writes = calls.filter(({ sql }) => sql.includes('omloop_entries'));
  expect(writes.map(({ sql, binds }) => `${sql.slice(0, 6)} ${binds[0].values.length}`).join()).toBe(
    'DELETE 2000,DELETE 1000,INSERT 2000,INSERT 1000',
  );
});

test.each([
  ['a duplicate key', 1, 'INSERT', 'data', 1],
  ['a value too long', 12899, 'INSERT', 'data', 1],
  ['a deadlock', 60, 'INSERT', 'unavailable', 3],
  ['a full tablespace', 1653, 'INSERT', 'unavailable', 1],
  ['a read-only database', 16000, 'UPDATE', 'unavailable', 1],
  ['a missing table', 942, 'UPDATE', 'unavailable', 1],
  ['a lost connection', 3113, 'INSERT', 'unavailable', 3],
  ['a lost commit', 3113, 'COMMIT', 'in-doubt', 1],
])('%s (ORA-%i) at %s counts as %s, after %i tries', async (_, number, verb, kind, tries) => {
  const { hooks, store, head } = await recorded();
  const fail = vi.fn(() => Promise.reject(oraError(number)));
  hooks.before = async (sql) => sql.startsWith(verb) && fail();

  await expect(store.commit(fullBatch(head))).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(/it failed$/),
  });

  expect(fail).toHaveBeenCalledTimes(tries);
});

test('a commit that gets no answer is in doubt, and its pool is not used again', async () => {
  const { hooks, pools, store, head } = await recorded();
  hooks.before = (sql) => new Promise((resolve) => sql.startsWith('INSERT') || resolve());

  await expect(store.commit(fullBatch(head))).rejects.toMatchObject({ kind: 'in-doubt' });

  await store.head();
  expect(pools).toHaveBeenCalledTimes(2);
});

test('a store that cannot be opened says why, without its password', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  const at = (port) => `oracle://omloop:hunter2@127.0.0.1:${port}/FREEPDB1`;
  const url = at(await closedPort());
  const cases = [
    [url, /^cannot connect to Oracle at 127.0.0.1:\d+\/FREEPDB1: NJS-503.*ECONNREFUSED/],
    [`${url}?tls=yes`, /ECONNREFUSED/],
    [`${at(silent.address().port)}?deadline=0.5`, /no answer within 0.5 s|NJS-040/],
    [`${url}?tls=true`, /tls=yes or tls=no/],
    [`${url}?wallet=here`, /only with tls=yes/],
    [url.replace('/FREEPDB1', ''), /must look like oracle:/],
    [url.replace('hunter2', 'hunter2#'), /percent-encoded/],
  ];

  for (const [wrong, reason] of cases) {
    const error = await startedAt(wrong).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'StoreError', message: expect.stringMatching(reason) });
    expect(inspect(error, { depth: 9 })).not.toContain('hunter2');
  }
});
