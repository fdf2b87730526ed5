// The desk under the storm at ten times national size: how it scrolls, and how the stream serves many clients.

import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Event } from '../domain/events/schemas.ts';
import { MINUTE, toSeconds } from '../domain/time.ts';
import { simulate } from '../pipelines/simulator/simulate.ts';
import { fanOut } from './fan-out.ts';
import { post, Replay } from './posting.ts';
import { scroll } from './scroll.ts';
import { CACHE, startServe } from './service.ts';

const { values } = parseArgs({
  options: {
    scale: { type: 'string', default: '10' },
    seed: { type: 'string', default: '2' },
    clients: { type: 'string', default: '1000' },
  },
});
const simulation = simulate({ scale: Number(values.scale), seed: Number(values.seed) });

await mkdir(CACHE, { recursive: true });
const data = await mkdtemp(join(CACHE, 'desk-'));
const limits = ['--max-sockets', String(Number(values.clients) + 10), '--log-level', 'info'];
const service = await startServe(['--data', data, '--time-zone', simulation.timeZone, ...limits]);
try {
  const plan = [...simulation.plan()];
  while (plan.length > 0) await post(service.url, plan.splice(0, 5000));

  const replay = new Replay(service.url, simulation.live());
  const stormy = ({ at }: Event): boolean => toSeconds(at) >= simulation.landmarks.storm + 30 * MINUTE;
  await replay.skipUntil(stormy);

  console.table(await scroll(service.url, replay));
  console.table({
    'one client': await fanOut(service.url, replay, { clients: 1, stalled: 0 }),
    'all reading': await fanOut(service.url, replay, { clients: Number(values.clients), stalled: 0 }),
    'and one stalled': await fanOut(service.url, replay, { clients: Number(values.clients), stalled: 1 }),
  });
} finally {
  await service.stop();
  await rm(data, { recursive: true });
}
