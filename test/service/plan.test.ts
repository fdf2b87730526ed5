import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { feedFiles, MONDAY, writeFolder } from '../gtfs/small-feed.ts';
import { at, encodeSnapshot } from '../gtfs/snapshots.ts';
import { eventually } from '../servers/witness.ts';
import { running } from './running.ts';
import { delay } from './shuttle.ts';

/** The turn has 7 minutes to spare. */
const TRIPS = ['3020 block=A1: A 08:00, C 08:27', '3023 block=A1: C 08:37, A 09:04'];

const planOf = (trips = TRIPS) => writeFolder(feedFiles(trips));

const snapshot = (clock, delays) =>
  encodeSnapshot(
    Object.entries(delays).map(([tripId, delay]) => ({
      tripUpdate: { trip: { tripId }, stopTimeUpdate: [{ stopSequence: 20, arrival: { delay } }] },
    })),
    { timestamp: at(clock) },
  );

/** Serves `body`, or fails while there is none. */
async function mockFeed() {
  const feed = { body: undefined, headers: undefined, url: '' };
  const server = createServer((request, response) => {
    feed.headers = request.headers;
    response.writeHead(feed.body ? 200 : 500).end(feed.body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  feed.url = `http://127.0.0.1:${server.address().port}/updates.pb`;
  return feed;
}

test('a day of the plan loads for the first event about it, with no false alarm', async () => {
  const { command, listen, conflicts } = await running({ plan: planOf() });
  const { heard } = await listen();

  await command(delay(10));

  await eventually(async () => expect(await conflicts()).toMatchObject([{ station: 'C', shortfall: 180 }]));
  expect(await heard()).toEqual(['snapshot 0', 'opened 1']);
});

test('a restart on a new plan keeps the delays, and drops the trips that are gone', async () => {
  const first = await running({ plan: planOf([...TRIPS, '9000 block=A2: A 10:00, C 10:27']), date: MONDAY });
  await first.ready();
  await first.command(delay(10));
  const before = await first.get('/api/conflicts');
  await first.stop();

  const { get } = await running({ plan: planOf(), data: first.data });

  const trips = async () =>
    (await get(`/api/maps/trips?where=date = '${MONDAY}'`)).entries.map(({ trip }) => trip);
  await eventually(async () => expect(await trips()).toEqual(['3020', '3023']));
  expect(await get('/api/conflicts')).toMatchObject({ seq: 1, conflicts: before.conflicts });
});

test('a polled feed opens and closes a conflict, outlasts a failure, and keeps its keys secret', async () => {
  const feed = await mockFeed();
  const { get, conflicts, logged } = await running({
    plan: planOf(),
    realtime: [`${feed.url}?key=secret-1`],
    realtimeHeader: ['X-Key: secret-2'],
    realtimeInterval: 0.1,
  });
  const status = async () => (await get('/health/ready')).feeds[1];
  await eventually(async () =>
    expect(await status()).toMatchObject({ age: null, error: expect.stringContaining('500') }),
  );
  const whileFailing = await status();

  feed.body = snapshot('08:05', { 3020: 600, unknown: 60 });
  await eventually(async () => expect(await conflicts()).toMatchObject([{ shortfall: 180 }]));
  expect(await status()).toEqual({ name: whileFailing.name, age: expect.any(Number), unmatched: 1 });
  expect(await get('/metrics')).toMatch(/^omloop_feed_age_seconds\{feed="127.*\} \d+$/m);

  feed.body = snapshot('08:06', {});
  await eventually(async () => expect(await conflicts()).toEqual([]));
  expect(feed.headers['x-key']).toBe('secret-2');
  expect(JSON.stringify([logged, whileFailing, await get('/metrics')])).not.toContain('secret');
});

test('a plan that is missing stops the start, as does a date with no plan', async () => {
  await expect(running({ plan: 'nowhere.zip' })).rejects.toThrow('nowhere.zip');
  await expect(running({ date: MONDAY })).rejects.toThrow('needs --plan');
});

test('a typing error in a new plan keeps the trip and the decisions on its duty, and is shown', async () => {
  const first = await running({ plan: planOf(), date: MONDAY });
  await first.ready();
  const stamp = { at: `${MONDAY}T07:00:00+01:00`, unit: '77' };
  await first.command([
    { type: 'duty.assigned', ...stamp, duty: 'A1', date: MONDAY },
    { type: 'defect.reported', ...stamp, defect: 'brakes', effect: 'immobile' },
  ]);
  await first.stop();
  const files = feedFiles(TRIPS);
  const plan = writeFolder({
    ...files,
    'stop_times.txt': files['stop_times.txt'].replace('09:04:00', '9h04'),
  });

  const { get, conflicts } = await running({ plan, data: first.data });

  await eventually(async () =>
    expect((await get('/api/conflicts')).unchecked).toContainEqual({
      kind: 'silent-feed',
      reason: expect.stringContaining('9h04'),
    }),
  );
  expect(await conflicts()).toMatchObject([{ trips: ['3020'] }, { trips: ['3023'] }]);
});

test.each([
  ['has a new key', (url) => [`${url}?key=new`]],
  ['is no longer polled', () => []],
])('what a feed predicted goes when it %s', async (_, realtime) => {
  const feed = await mockFeed();
  const plan = planOf();
  feed.body = snapshot('07:50', { 3020: 600 });
  const first = await running({ plan, realtime: [`${feed.url}?key=old`] });
  await eventually(async () => expect(await first.conflicts()).toHaveLength(1));
  await first.stop();
  feed.body = snapshot('07:51', {});

  const { conflicts } = await running({ plan, realtime: realtime(feed.url), data: first.data });

  await eventually(async () => expect(await conflicts()).toEqual([]));
});

test('a plan that is replaced while running takes effect as a whole, and a broken one does not', async () => {
  const plan = planOf();
  const { ready, command, listen, get, conflicts } = await running({ plan, date: MONDAY });
  await ready();
  await command(delay(10));
  const { heard } = await listen();
  const replace = (files) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(plan, name), text);
  };

  replace(feedFiles([TRIPS[0], '3025 block=A1: C 08:39, A 09:06']));
  await eventually(async () =>
    expect(await conflicts()).toMatchObject([{ trips: ['3020', '3025'], shortfall: 60 }]),
  );
  replace({ 'stop_times.txt': 'nothing,useful' });
  await eventually(async () =>
    expect((await get('/health/ready')).feeds[0].error).toContain('stop_times.txt'),
  );

  expect((await heard()).map((line) => line.split(' ')[0]).sort()).toEqual(['closed', 'opened', 'snapshot']);
  expect((await get('/health/ready')).ready).toBe(true);
});

test('a new plan that has lost all the trips of a day leaves that day as it was', async () => {
  const first = await running({ plan: planOf(), date: MONDAY });
  await first.ready();
  await first.command(delay(10));
  await first.stop();
  const files = feedFiles(TRIPS);
  const headers = ['trips.txt', 'stop_times.txt'].map((name) => [name, files[name].split('\n')[0]]);

  const { get, conflicts } = await running({
    plan: writeFolder({ ...files, ...Object.fromEntries(headers) }),
    data: first.data,
  });

  await eventually(async () =>
    expect((await get('/health/ready')).feeds[0].error).toContain('has no trips on'),
  );
  expect(await conflicts()).toMatchObject([{ shortfall: 180 }]);
});
