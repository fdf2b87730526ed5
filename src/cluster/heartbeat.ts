// The thread of a `Heart`.

import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Roll } from '../../mapstore/cluster/roll.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { MEMBERS } from '../../mapstore/tables.ts';
import type { HeartSettings } from './heart.ts';

const BEATS_PER_LEASE = 5;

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

for (; ; await sleep(leaseMilliseconds / BEATS_PER_LEASE)) {
  // The main thread meets the same faults, and reports them.
  if (state && performance.now() - toldAt < HUNG_AFTER_MILLISECONDS)
    await roll.renew(id, state, leaseMilliseconds).catch(() => {});
}
