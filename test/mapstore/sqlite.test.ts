import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase, openStore } from '../../mapstore/open.ts';
import { SqliteDatabase } from '../../mapstore/sqlite.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { fullBatch, startedAt } from './batches.ts';
import { storeContract } from './contract.ts';

const freshPath = () => join(scratchFolder(), 'new folder', 'omloop.db');

storeContract(() => `sqlite:${freshPath()}`);

test('every commit is synced in full, also in a file that is in WAL mode already', async () => {
  const path = freshPath();
  await (await openStore(`sqlite:${path}`)).close();
  const database = new SqliteDatabase(path);
  const FULL = 2;

  expect(await database.read('SELECT * FROM pragma_journal_mode, pragma_synchronous')).toEqual([
    ['wal', FULL],
  ]);
  await database.close();
});

test('a store that is open is refused until it is closed', async () => {
  const url = `sqlite:${freshPath()}`;
  const first = await openStore(url);

  await expect(openStore(url)).rejects.toThrow('in use by another Omloop service');

  await first.close();
  await (await openStore(url)).close();
});

test('a commit outwaits the transaction of a writer beside it, and fails if that never ends', async () => {
  const { url, store, head } = await startedAt(`sqlite:${freshPath()}`);
  const beside = await openDatabase(url, { beside: true });
  onTestFinished(() => beside.close());
  async function* holding(until) {
    await until();
    yield [];
  }
  const first = fullBatch(head);

  await Promise.all([beside.load(holding(() => setTimeout(200))), store.commit(first)]);
  const refused = () => expect(store.commit(fullBatch(first.head))).rejects.toThrow('database is locked');
  await beside.load(holding(refused));

  expect((await store.head()).batch).toBe(1);
});

test('a file that is no database is named, and left as it is', async () => {
  const text = 'These are my notes, and not a database.\n'.repeat(100);
  const path = scratchFile('notes.txt', text);

  await expect(openStore(`sqlite:${path}`)).rejects.toThrow(`cannot open ${path}: file is not a database`);

  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('an unknown kind of store is refused without repeating its password', async () => {
  await expect(openStore('mysql://omloop:secret@127.0.0.1/omloop')).rejects.toThrow(
    /^the store must be given as sqlite:PATH, postgres:\/\/… or oracle:\/\/…$/,
  );
});

// Without this, `npm ci` before npm 12 runs node-gyp, and fails where there is no compiler.
test('the lock file says that the driver which ships its binary needs no build', () => {
  const { packages } = JSON.parse(readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8'));
  const advice = 'npm drops "gypfile": false from this entry when it rewrites package-lock.json: put it back';

  expect(packages['node_modules/better-sqlite3'], advice).toMatchObject({ gypfile: false });
});
