import { setTimeout as sleep } from 'node:timers/promises';
import type { Message } from 'kafkajs';
import type { Event } from '../../domain/events/schemas.ts';
import { PARTITIONS } from './topics.ts';
import type { Trial } from './trial.ts';
import { insist } from './until.ts';
import { ABORTED, type Figures } from './verdict.ts';

const MALFORMED_AT_ONCE = 250;
const KILL_EVERY_ROUNDS = 8;

/** Each spoils an event's JSON in another way. All stay text, so a subscriber can tell them by their value. */
const SPOILERS: ((json: string, fraction: number) => string)[] = [
  (json, fraction) => json.slice(0, 20 + Math.floor(fraction * (json.length - 21))),
  (json) => `${json}}`,
  (json) => `<event>${json}</event>`,
  (json) => `\0\u0001${json}`,
  (json) => JSON.stringify(json),
  (json) => json.replace('"type":"', '"type":"un'),
  (json) => json.replace('"at":', '"when":'),
  (json) => json.replace(/"at":"[^"]*"/, '"at":"2026-02-30T25:00"'),
  (json) => json.replace(/"type":"[^"]*"/, '"type":{"\\u0000":"\\ud800"}'),
  (json) => '['.repeat(2000) + json,
];

/** Malformed records among good ones, upstream transactions that abort or commit, and a kill now and then. */
export async function sendBadInput(trial: Trial, count: number): Promise<Figures> {
  const { service, load, topics, random, malformed } = trial;
  const anywhere = (value: string): Message => ({ partition: random.between(0, PARTITIONS - 1), value });
  const good = (event: Event): Message => anywhere(JSON.stringify(event));
  const spoilt = (event: Event): Message => {
    const value = random.pick(SPOILERS)(JSON.stringify({ n: malformed.size, ...event }), random.fraction());
    malformed.add(value);
    return anywhere(value);
  };
  const upstream = topics.transactional();
  await upstream.connect();

  const figures = { malformed: count, 'aborted transactions': 0, kills: 0 };
  for (let round = 1; malformed.size < count; round++) {
    const topic = random.pick(topics.inputs);
    const events = load.next(Math.min(MALFORMED_AT_ONCE, count - malformed.size));
    const mixed = events.flatMap((event) => [spoilt(event), good(event)]);

    for (const ending of ['abort', 'commit'] as const) {
      const transaction = await insist(() => upstream.transaction());
      const swaps = Array.from({ length: 3 }, () =>
        good({ ...load.swap(), source: ending === 'abort' ? ABORTED : 'upstream' }),
      );
      await transaction.send({ topic, messages: swaps });
      // These lie behind an open transaction, which the service must wait out.
      if (ending === 'abort') await topics.produce(topic, mixed);
      await sleep(random.between(0, 100));
      await transaction[ending]();
    }
    figures['aborted transactions']++;
    if (round % KILL_EVERY_ROUNDS !== 0) continue;
    service.assertAlive();
    await service.kill();
    service.start();
    await service.ready();
    figures.kills++;
  }
  await upstream.disconnect();
  return figures;
}
