import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../mapstore/open.ts';
import { behindTheStore, everything, fullBatch, startedAt } from '../mapstore/batches.ts';
import { cableTo, closedPort } from '../mapstore/cable.ts';
import { storeContract } from '../mapstore/contract.ts';
import { scratchFile } from '../scratch.ts';
import { PASSWORD, startPostgres, type TestPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';

let postgres: TestPostgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.close());

storeContract(() => postgres.freshUrl());

const alter = (url, setting) => postgres.sql(`ALTER DATABASE ${new URL(url).pathname.slice(1)} ${setting}`);
const refusal = (url) =>
  openStore(url).then(
    () => expect.unreachable(),
    (error) => error,
  );

async function overCable() {
  const cable = await cableTo(await postgres.freshUrl());
  return { cable, ...(await startedAt(`${cable.url}?deadline=2`)) };
}

test.each([
  ['before COMMIT arrives', 'COMMIT\0', () => '', 0],
  ['after COMMIT arrives', 'COMMIT\0', (chunk) => chunk, 1],
  ['in the middle of a statement', 'outcome 1', (chunk) => chunk.subarray(0, chunk.indexOf('outcome 1')), 0],
])('a commit that is cut off %s is in doubt, and the head settles it', async (_, text, passes, batch) => {
  const { cable, store, head } = await overCable();
  cable.cutAt(text, passes);

  await expect(store.commit(fullBatch(head))).rejects.toMatchObject({ kind: 'in-doubt' });

  const settled = await store.head();
  expect(settled.batch).toBe(batch);
  await store.commit(fullBatch(settled));
  expect((await everything(store)).conflicts).toHaveLength(batch + 1);
});

test('a takeover whose outcome is unknown takes the next epoch', async () => {
  const { cable, store, head } = await overCable();
  cable.cutAt('COMMIT\0', (chunk) => chunk);

  expect(await store.takeOver()).toEqual({ ...head, epoch: head.epoch + 2 });
});

test('services that start at once make one store, and no two get the same epoch', async () => {
  const url = await postgres.freshUrl();
  const stores = await Promise.all([1, 2, 3].map(() => openStore(url)));
  onTestFinished(async () => void (await Promise.all(stores.map((store) => store.close()))));

  const tries = await Promise.allSettled(stores.map((store) => store.takeOver()));

  const epochs = tries.flatMap((each) => (each.status === 'fulfilled' ? [each.value.epoch] : []));
  expect(new Set(epochs).size).toBe(epochs.length);
  expect(await postgres.sql('SELECT epoch::int FROM omloop_head', url)).toEqual([
    { epoch: Math.max(...epochs) },
  ]);
});

test.each(['kill', 'stop'])('after a %s the store is unavailable, and then has every commit', async (end) => {
  const { store, head } = await startedAt(await postgres.freshUrl());
  const first = fullBatch(head);
  await store.commit(first);
  const before = await everything(store);

  await postgres[end]();
  const failure = await store.commit(fullBatch(first.head)).catch((error) => error);
  await postgres.start();

  expect(failure).toMatchObject({ kind: 'unavailable' });
  expect(await everything(store)).toEqual(before);
});

test.each([
  ['disk_full', 'unavailable', 1],
  ['read_only_sql_transaction', 'unavailable', 1],
  ['deadlock_detected', 'unavailable', 3],
  ['check_violation', 'data', 1],
])('the error %s counts as %s, after %i tries', async (code, kind, tries) => {
  const { url, store, head } = await startedAt(await postgres.freshUrl());
  await postgres.sql(
    `CREATE SEQUENCE tries;
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''tries''); RAISE ${code}; END';
    CREATE TRIGGER fail BEFORE INSERT ON omloop_outbox EXECUTE FUNCTION fail()`,
    url,
  );

  await expect(store.commit(fullBatch(head))).rejects.toMatchObject({ kind });

  expect(await postgres.sql('SELECT last_value::int FROM tries', url)).toEqual([{ last_value: tries }]);
  await postgres.sql('DROP TRIGGER fail ON omloop_outbox', url);
  await store.commit(fullBatch(head));
});

test.each([
  ['off', 'on'],
  ['remote_apply', 'remote_apply'],
])('where synchronous_commit is %s, ours is %s', async (theirs, ours) => {
  const url = await postgres.freshUrl();
  await alter(url, `SET synchronous_commit = ${theirs}`);

  expect(await behindTheStore(url, (database) => database.read('SHOW synchronous_commit'))).toEqual([[ours]]);
});

test('the password may come from a file or a variable', async () => {
  const url = (await postgres.freshUrl()).replace(`:${PASSWORD}`, '').replace('postgres:', 'postgresql:');
  onTestFinished(() => void vi.unstubAllEnvs());

  const { head } = await startedAt(`${url}?password_file=${scratchFile('password', `${PASSWORD}\r\n`)}`);
  vi.stubEnv('OMLOOP_STORE_PASSWORD', PASSWORD);

  expect((await startedAt(url)).head.stream).toBe(head.stream);
});

test('a store that cannot be opened says why, without its password', async () => {
  const [url, port] = [await postgres.freshUrl(), await closedPort()];
  await postgres.sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'");
  const cases = [
    [url.replace(`:${postgres.port}`, `:${port}`), `cannot connect to PostgreSQL at 127.0.0.1:${port}/`],
    [url.replace(PASSWORD, `${PASSWORD}2`), 'password authentication failed'],
    [`${url}_missing`, 'does not exist'],
    [url.replace(/\w+$/, 'latin'), 'must be UTF8'],
    [`${url}?sslmode=require`, 'does not support SSL'],
    [`${url}?sslmode=verify`, 'sslmode that is one of'],
    [`${url}?ssl_mode=require`, 'unknown option'],
    [`${url}?deadline=soon`, 'deadline from'],
    [url.replace(PASSWORD, `12/${PASSWORD}`), 'percent-encoded'],
  ];

  for (const [wrong, reason] of cases) {
    const error = await refusal(wrong);
    expect(error).toMatchObject({ name: 'StoreError', message: expect.stringContaining(reason) });
    expect(inspect(error, { depth: 9 })).not.toContain(PASSWORD);
  }
});

test('TLS checks the certificate against the given authority', async () => {
  const [key, cert] = ['server.key', 'server.crt'].map((name) => join(postgres.folder, name));
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const { uid, gid } = statSync(postgres.folder);
  for (const file of [key, cert]) chownSync(file, uid, gid);
  chmodSync(key, 0o600);
  await postgres.sql('ALTER SYSTEM SET ssl = on');
  await postgres.sql('SELECT pg_reload_conf()');
  await eventually(async () => expect(await postgres.sql('SHOW ssl')).toEqual([{ ssl: 'on' }]));
  const url = `${await postgres.freshUrl()}?sslmode=verify-full`;
  const encrypted = (database) => database.read('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()');

  expect((await refusal(url)).message).toMatch(/self.signed certificate/);
  expect(await behindTheStore(`${url}&sslrootcert=${cert}`, encrypted)).toEqual([[true]]);
});
