import { renameSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runningShuttle } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';
import { figuresOf } from './ask.ts';

/** The threads that start from now on. */
function watchThreads() {
  const threads = [];
  const note = (worker) =>
    threads.push({ worker, ended: new Promise((resolve) => worker.on('exit', resolve)) });
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  return threads;
}

test('one thread starts at the first question, serves all who ask, and ends with the service', async () => {
  const threads = watchThreads();
  const service = await runningShuttle({ archive: 'off' });
  expect(threads).toEqual([]);

  const periods = [1, 2, 24, 1, 2, 24];
  const answers = await Promise.all(periods.map((hours) => figuresOf(service, `hours=${hours}`)));
  expect(answers.map(({ windows }) => windows.length / 4)).toEqual(periods);
  expect(threads).toHaveLength(1);
  await service.stop();
  await threads[0].ended;
});

test('the thread ends when nobody asks, and the next one gives the same figures', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const threads = watchThreads();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());

  const figures = await figuresOf(service);
  for (const minutes of [4, 4]) {
    vi.advanceTimersByTime(60_000 * minutes);
    await figuresOf(service);
  }
  expect(threads).toHaveLength(1);
  vi.advanceTimersByTime(60_000 * 5);
  await threads[0].ended;
  expect(await figuresOf(service)).toEqual(figures);
  expect(threads).toHaveLength(2);
});

test('a store that cannot be read gives a reason and no figures, until it can', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const figures = await figuresOf(service);
  const file = join(service.data, 'omloop.db');

  renameSync(file, `${file}.away`);
  for (let asked = 0; asked < 2; asked++)
    expect(await service.get('/api/figures')).toMatchObject({
      status: 503,
      detail: expect.stringContaining('cannot open'),
    });
  expect(service.logged.filter((line) => line.includes('cannot work out the figures'))).toHaveLength(1);
  renameSync(`${file}.away`, file);
  expect(await figuresOf(service)).toEqual(figures);
});

test('while the store takes no commits, the figures are marked stale', async () => {
  const service = await runningShuttle({ archive: 'off' });
  const blocker = new Sqlite(join(service.data, 'omloop.db')).exec('BEGIN IMMEDIATE');
  onTestFinished(() => void blocker.close());
  expect((await service.post('/api/events', delay(10))).status).toBe(503);
  expect(await figuresOf(service)).toMatchObject({ stale: true, total: { events: 7, opened: 0 } });
});

test('a thread that dies costs only the figures, and is not started again at once', async () => {
  const threads = watchThreads();
  const service = await runningShuttle({ archive: 'off' });
  await figuresOf(service);
  threads[0].worker.emit('error', new Error('out of memory'));
  await threads[0].worker.terminate();

  expect(await service.get('/api/figures')).toMatchObject({
    status: 503,
    detail: expect.stringContaining('out of memory'),
  });
  expect(threads).toHaveLength(1);
  expect((await service.command(delay(10))).opened).toHaveLength(1);
});
