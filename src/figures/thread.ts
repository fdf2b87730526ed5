// The thread of a `Figurer`, which asks one question at a time.

import { parentPort, workerData } from 'node:worker_threads';
import type { Database } from '../../mapstore/database.ts';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { lower } from '../priority.ts';
import type { Question, Reply, Setup } from './figurer.ts';
import { Ledger } from './ledger.ts';

const { url, network, retention }: Setup = workerData;
const ledger = new Ledger(retention);
let server: Database | undefined;

async function replyTo({ standing, stale, periods }: Question): Promise<Reply> {
  const database = server ?? (await openDatabase(url, { network, readonly: true }));
  if (database.isServer) server = database;
  try {
    await ledger.follow(new History(database), standing);
  } finally {
    // A reader that stayed would keep a service that stops from folding SQLite's log into its file.
    if (!database.isServer) await database.close();
  }
  const json = (hours: number): string =>
    JSON.stringify({ ...ledger.figures(hours), stale: stale || undefined });
  return { answers: new Map(periods.map((hours) => [hours, json(hours)])) };
}

// Elsewhere this would lower the whole process.
if (process.platform === 'linux') lower(0);

parentPort?.on('message', async (question: Question) => {
  parentPort?.postMessage(await replyTo(question).catch(({ message }: Error) => ({ error: message })));
});
