// The thread of a `Heart`.

import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Roll } from '../../mapstore/cluster/roll.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { MEMBERS } from '../../mapstore/tables.ts';
import type { HeartSettings } from './heart.ts';

const BEATS_PER_LEASE = 5;

/** However long the lease, the others must soon learn that a member has come, or has lost Kafka. */
const LONGEST_PAUSE_MILLISECONDS = 400;

/** A main thread that has been busy for this long has hung. */
const HUNG_AFTER_MILLISECONDS = 60_000;

const { url, network, id, leaseMilliseconds }: HeartSettings = workerData;
const roll = new Roll(await openDatabase(url, { network }), MEMBERS);
let state: object | undefined;
let toldAt = 0;
parentPort?.on('message', (told) => {
  state = told;
  toldAt = performance.now();
});
parentPort?.postMessage('started');

for (; ; await sleep(Math.min(leaseMilliseconds / BEATS_PER_LEASE, LONGEST_PAUSE_MILLISECONDS))) {
  // The main thread meets the same faults, and reports them.
  if (state && performance.now() - toldAt < HUNG_AFTER_MILLISECONDS)
    await roll.renew(id, state, leaseMilliseconds).catch(() => {});
}
