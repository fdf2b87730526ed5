// Runs the service through many simulated days, and fails unless its memory and its store stay flat.
import { mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Event, isPlanEvent } from '../domain/events/schemas.ts';
import { simulate } from '../pipelines/simulator/simulate.ts';
import { CACHE, startServe } from './service.ts';

const FROM_DAY = 3;
const TOLERANCE = 0.1;

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '2' },
    days: { type: 'string', default: '30' },
    scale: { type: 'string', default: '1' },
  },
});
const simulation = simulate({ seed: +options.seed, days: +options.days, scale: +options.scale });

await mkdir(CACHE, { recursive: true });
const data = await mkdtemp(join(CACHE, 'days-'));
const service = await startServe(['--data', data]);
const days: { memory: number; peak: number; store: number }[] = [];
try {
  console.log('Day       Memory    Peak      Store     (MB; memory and store at the end of the day)');
  await post([...simulation.plan()]);
  const events: Event[] = [];
  let planning = false;
  for (const event of simulation.live()) {
    const dawn = event.plan != null && !planning;
    planning = event.plan != null;
    if (dawn || (events.length >= 1000 && !isPlanEvent(event))) await post(events.splice(0));
    if (dawn) await endDay();
    events.push(event);
  }
  await post(events);
  await endDay();
} finally {
  await service.stop();
  await rm(data, { recursive: true });
}

for (const figure of ['memory', 'peak', 'store'] as const) {
  const shares = days.slice(FROM_DAY - 1).map((day) => day[figure] / days[FROM_DAY - 1][figure] - 1);
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  console.log(
    `${figure}: from ${(100 * least).toFixed(1)}% to +${(100 * most).toFixed(1)}% of day ${FROM_DAY}`,
  );
  if (figure !== 'peak' && Math.max(-least, most) > TOLERANCE) process.exitCode = 1;
}

async function post(events: readonly Event[]): Promise<void> {
  if (events.length === 0) return;
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(events),
  };
  const response = await fetch(`${service.url}/api/events`, request);
  const answer = await response.text();
  if (response.status !== 202) throw new Error(answer);
}

async function endDay(): Promise<void> {
  const day = {
    memory: await service.megabytes('VmRSS'),
    peak: await service.megabytes('VmHWM'),
    store: (await stat(join(data, 'omloop.db'))).size / 1e6,
  };
  // This has Linux start the peak afresh.
  await writeFile(`/proc/${service.pid}/clear_refs`, '5');
  if ((await service.status()).input.rejected > 0) throw new Error('the service rejected an event');
  console.log([days.push(day), ...Object.values(day)].map((figure) => figure.toFixed(0).padEnd(10)).join(''));
}
