import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { openStore } from '../../mapstore/open.ts';
import { StoreError } from '../../mapstore/store.ts';
import { healthOf } from '../../src/health.ts';
import { snapshotOf } from '../../src/http/snapshot.ts';
import { Loop } from '../../src/loop/loop.ts';
import { Unavailable } from '../../src/loop/queue.ts';
import { load } from '../../src/loop/reload.ts';
import { scratchFolder } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { at, delay, shuttle } from './shuttle.ts';

const input = (...events) => ({ origin: {}, events, receivedMilliseconds: 0 });
const record = (offset, event) => ({
  ...input(event),
  origin: { offset },
  offset: { topic: 'trains', partition: 0, next: offset + 1 },
});
const down = new StoreError('unavailable', 'the disk is full');
const inDoubt = new StoreError('in-doubt', 'the connection broke');

/** A loop on a real store, whose `commit` a test can replace. `write` is the real one. */
async function started({ folder = scratchFolder(), plan = shuttle(), settings = {}, clock = {} } = {}) {
  const store = await openStore(`sqlite:${join(folder, 'omloop.db')}`);
  const timing = { wall: () => 0, lagging: () => false, ...clock };
  const loop = new Loop(new Engine(settings), store, await store.takeOver(), timing);
  await load(loop, store, timing.wall());
  await loop.lead(loop.head);
  if (plan.length > 0) await loop.submit(input(...plan));
  const stop = () => loop.stop().then(() => store.close());
  onTestFinished(stop);
  const outbox = async (channel) =>
    (await store.outbox(channel, 0, 100)).map(({ value }) => JSON.parse(value));
  return {
    folder,
    store,
    loop,
    stop,
    outbox,
    write: store.commit.bind(store),
    commit: vi.spyOn(store, 'commit'),
    shortfalls: () => snapshotOf(loop).conflicts.map(({ shortfall }) => shortfall),
    changes: async () => (await outbox('conflicts')).map(({ seq, change }) => `${seq} ${change}`),
    drained: () => eventually(() => expect(loop.queue.length).toBe(0)),
  };
}

test('readers see the last commit while a batch waits for the store', async () => {
  const { loop, commit, write, shortfalls } = await started();
  let seen: unknown;
  commit.mockImplementationOnce((batch) => {
    seen = { storing: batch.outbox.conflicts.length, open: shortfalls(), seq: snapshotOf(loop).seq };
    return write(batch);
  });

  await loop.submit(input(delay(10)));

  expect(seen).toEqual({ storing: 1, open: [], seq: 0 });
  expect(shortfalls()).toEqual([360]);
});

test('while the store is down, commands are turned away and feeds keep their place', async () => {
  const { loop, store, commit, write, shortfalls, changes, drained } = await started();
  const health = () => healthOf(loop, { feeds: [], simulated: false, stopping: false });
  await loop.submit(input(delay(5)));
  commit.mockRejectedValue(down);

  await loop.feed([record(7, delay(10))]);
  await expect(loop.submit(input(delay(20)))).rejects.toThrow(Unavailable);
  await expect(loop.submit(input(delay(30)))).rejects.toThrow('the disk is full');

  expect(health()).toMatchObject({ ready: false, reasons: [expect.stringContaining('the disk is full')] });
  expect(snapshotOf(loop)).toMatchObject({ stale: true, seq: 1, conflicts: [{ shortfall: 60 }] });

  commit.mockImplementation(write);
  await drained();
  expect([health().ready, snapshotOf(loop).stale, shortfalls()]).toEqual([true, undefined, [360]]);
  expect(await changes()).toEqual(['1 opened', '2 updated']);
  expect(await store.offsets()).toMatchObject([{ next: 8 }]);
});

test.each([
  ['live', 1500, { type: 'unit.located', at: at('08:00'), unit: '1', station: 'A' }],
  ['plan', 6000, { type: 'unit.set', at: at('00:00'), unit: '1' }],
])('a backlog of %s records is read only as there is room, and all is stored', async (_, room, event) => {
  const { loop, store, commit, write, drained } = await started();
  commit.mockRejectedValue(down);
  let read = 0;
  function* backlog() {
    while (read < 7000) yield record(read++, event);
  }

  const fed = loop.feed(backlog());
  await once(loop, 'setback');
  expect(read).toBe(room);

  commit.mockImplementation(write);
  await fed;
  await drained();
  expect(await store.offsets()).toMatchObject([{ next: 7000 }]);
});

test('a commit in doubt that went through counts once, even if the store cannot say so at first', async () => {
  const { loop, store, commit, write, changes } = await started();
  commit.mockImplementationOnce((batch) => write(batch).then(() => Promise.reject(inDoubt)));
  vi.spyOn(store, 'head').mockRejectedValueOnce(down);

  await loop.submit(input(delay(10)));
  await loop.submit(input(delay(0)));

  expect(await changes()).toEqual(['1 opened', '2 closed']);
});

test('a commit in doubt that was lost is tried again for a feed, and refused for a command', async () => {
  const { loop, commit, shortfalls, changes, drained } = await started();
  commit.mockRejectedValueOnce(inDoubt);

  void loop.feed([record(0, delay(10))]);
  await expect(loop.submit(input(delay(20)))).rejects.toThrow(Unavailable);
  await drained();

  expect([shortfalls(), await changes()]).toEqual([[360], ['1 opened']]);
});

test('data that the store refuses is found by halving, and alone becomes a dead letter', async () => {
  const { loop, store, commit, write, outbox, drained } = await started({ plan: [] });
  const events = Array.from({ length: 64 }, (_, unit) => ({
    type: 'unit.set',
    at: at('00:00'),
    unit: `${unit}`,
  }));
  commit.mockImplementation((batch) =>
    batch.changes.some(({ key }) => key === '41')
      ? Promise.reject(new StoreError('data', 'too wide'))
      : write(batch),
  );

  await loop.feed(events.map((event, offset) => record(offset, event)));
  await drained();

  const letters = await outbox('dead-letters');
  expect(letters).toMatchObject([
    { seq: 1, origin: { offset: 41 }, reason: 'the store refused it: too wide' },
  ]);
  expect(JSON.parse(atob(letters[0].original))).toEqual(events[41]);
  expect(snapshotOf(loop).input).toEqual({ applied: 63, rejected: 1, waiting: 0 });
  expect(await store.offsets()).toMatchObject([{ next: 64 }]);
  expect(commit.mock.calls.length).toBeLessThan(events.length / 2);
});

test('a loop that has been fenced stops for good', async () => {
  const { loop, store, shortfalls, changes } = await started();
  const fatal = once(loop, 'fatal');
  await store.takeOver();

  await expect(loop.submit(input(delay(10)))).rejects.toThrow('another process has the store');

  expect(await fatal).toMatchObject([{ kind: 'fenced' }]);
  expect([shortfalls(), await changes()]).toEqual([[], []]);
});

test('a restart resumes with the same conflicts, seq, ids seen and waiting events', async () => {
  const first = await started();
  await first.loop.submit(input(delay(10, { id: 'report' }), delay(1, { trip: '3024' })));
  const before = snapshotOf(first.loop);
  await first.stop();

  const { loop, shortfalls, outbox } = await started({ folder: first.folder, plan: [] });
  expect(snapshotOf(loop)).toEqual(before);
  await loop.submit(input(delay(30, { id: 'report' })));
  expect(shortfalls()).toEqual([360]);
  await loop.submit(
    input(
      delay(11),
      { ...shuttle()[5], trip: '3024' },
      { ...shuttle()[6], duty: 'A2', unit: '9548', legs: [{ trip: '3024' }] },
    ),
  );

  const same = { stream: before.stream, conflict: { id: before.conflicts[0].id } };
  expect(await outbox('conflicts')).toMatchObject([
    { ...same, seq: 1, change: 'opened' },
    { ...same, seq: 2, change: 'updated' },
  ]);
  expect([before.input.waiting, snapshotOf(loop).input.waiting]).toEqual([1, 0]);
});

test('a restart with other settings publishes what they change', async () => {
  const first = await started({ plan: [...shuttle(), delay(5)] });
  await first.stop();

  const { changes } = await started({ folder: first.folder, plan: [], settings: { toleranceSeconds: 120 } });

  expect(await changes()).toEqual(['1 opened', '2 closed']);
});

test('time closes nothing while input lags', async () => {
  let [wall, lagging] = [at('07:55'), false];
  const clock = { wall: () => Date.parse(wall) / 1000, lagging: () => lagging };
  const { loop, shortfalls } = await started({
    plan: [...shuttle(), delay(10)],
    settings: { clock: 'wall' },
    clock,
  });

  [wall, lagging] = [at('12:00'), true];
  await loop.submit(input(delay(11)));
  expect(shortfalls()).toEqual([420]);

  lagging = false;
  loop.wake();
  await eventually(() => expect(shortfalls()).toEqual([]));
});

test('an idle loop finds out by itself that it has been fenced', async () => {
  const { loop, store } = await started();
  await store.takeOver();

  await eventually(() => {
    loop.wake();
    expect(loop.failure).toContain('another');
  });
});
