import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { addDays, DAY, toIso } from '../../domain/time.ts';
import { openStore } from '../../mapstore/open.ts';
import { catchUp } from '../../src/archive/catch-up.ts';
import { doRound } from '../../src/archive/round.ts';
import { Loop } from '../../src/loop/loop.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { record } from './records.ts';
import { archiveAt, everyRecord } from './served.ts';

/** A loop on a store, whose rounds are done by hand in this process. */
async function leading(clock: 'events' | 'wall' = 'events', lagging = () => false, archives = true) {
  const data = scratchFolder();
  const store = await openStore(`sqlite:${join(data, 'omloop.db')}`);
  const head = await store.takeOver();
  const engine = new Engine({ clock });
  const keeping = { site: 'main', archives };
  const loop = new Loop(engine, store, head, { wall: () => Date.now() / 1000, lagging }, keeping);
  onTestFinished(() => loop.stop().then(() => store.close()));
  await loop.lead(head);
  const archive = await archiveAt(join(data, 'omloop-archive'));
  const leader = { ...head, site: 'main', offset: 3600, settings: engine.railway.settings };
  return {
    archive,
    history: store.history,
    loop,
    submit: (events, bytes = Buffer.alloc(0)) =>
      loop.submit({ origin: {}, events, original: { bytes, contentType: '' }, receivedMilliseconds: 0 }),
    round: (config = {}, now = engine.now, to = archive) =>
      Array.fromAsync(
        doRound(
          { config: { data, network: 'default', ...config }, leader, batch: loop.head.batch, now },
          store.history,
          to,
        ),
      ),
  };
}

test("a node's default folder is not used if another has the earlier commits", async () => {
  const { history, submit, round, loop } = await leading();
  const [shared, other] = [{ store: 'postgres://127.0.0.1/omloop' }, await archiveAt(scratchFolder())];
  await submit(shuttle());
  await round(shared);
  await history.release(loop.head.batch);
  await submit([delay(10)]);

  expect(await round(shared, undefined, other)).toEqual([
    { error: expect.stringContaining('the same --archive') },
  ]);
  expect(await other.days()).toEqual([]);
  expect(await round(shared)).toEqual([{ reached: 3 }]);
  expect(await round({ ...shared, archive: 'named' }, undefined, other)).toEqual([{ reached: 3 }]);
});

/** The same archive, with one method that fails. */
const failing = (archive, method) =>
  new Proxy(archive, {
    get: (_, name) =>
      name === method ? () => Promise.reject(new Error('full')) : archive[name].bind(archive),
  });

test('what comes before an event clock is set waits for it, and a repeated round adds nothing', async () => {
  const { archive, submit, round } = await leading();
  await submit([], Buffer.from('early'));
  expect(await round()).toEqual([]);

  await submit(shuttle());
  expect([await round(), await round()]).toEqual([[{ reached: 3 }], [{ reached: 3 }]]);
  expect(await everyRecord(archive, 'input')).toMatchObject([{ day: DATE, raw: Buffer.from('early') }, {}]);
  expect(await everyRecord(archive, 'snapshot')).toMatchObject([{ batch: 3 }]);
  expect(await archive.days()).toEqual([DATE]);
});

test('a backlog of large inputs goes in several writes', async () => {
  const { submit, round } = await leading();
  await submit(shuttle());
  for (let count = 0; count < 5; count++) await submit([], Buffer.alloc(4 * 2 ** 20));
  expect((await round()).length).toBeGreaterThan(1);
});

test('a snapshot is taken every four hours', async () => {
  const { archive, submit, round } = await leading();
  for (const events of [shuttle(), [delay(1, { at: at('03:59') })], [delay(2, { at: at('04:00') })]]) {
    await submit(events);
    await round();
  }
  expect((await everyRecord(archive, 'snapshot')).map(({ time }) => toIso(time, 3600))).toEqual([
    at('00:00'),
    at('04:00'),
  ]);
});

test('on the wall clock no snapshot is older than the commits in it, though input lags', async () => {
  const { archive, submit, round } = await leading('wall', () => true);
  await submit(shuttle());
  await round({}, Date.now() / 1000);
  const [[snapshot], events] = [await everyRecord(archive, 'snapshot'), await everyRecord(archive, 'event')];
  expect(snapshot.time).toBeGreaterThanOrEqual(events.at(-1).time);
});

test('old days are dropped though the daily report fails, or the disk is full', async () => {
  const { archive, submit, round } = await leading();
  await submit(shuttle());
  await archive.write([record(1, 0, { day: '2027-01-01' }), record(2, 0, { day: '2027-01-02' })]);

  expect(await round({ archiveDays: 2 }, undefined, failing(archive, 'write'))).toEqual([{ error: 'full' }]);
  expect(await archive.days()).toEqual(['2027-01-02']);
  expect(await round({ archiveDays: 1, reports: scratchFile('reports', 'in the way') })).toEqual([
    { reached: 2 },
    { error: expect.stringContaining('cannot make the daily report: cannot write'), chore: true },
  ]);
  expect(await archive.days()).toEqual([DATE]);
});

test('an event clock that has jumped ahead drops no day that is still young', async () => {
  const { archive, round } = await leading();
  const today = toIso(Date.now() / 1000).slice(0, 10);
  await archive.write([addDays(today, -40), today].map((day) => record(1, 0, { day })));
  await round({ archiveDays: 30 }, Date.now() / 1000 + 3650 * DAY);
  expect(await archive.days()).toEqual([today]);
});

test('raw input is collected only for an archive', async () => {
  const { loop, submit } = await leading('events', undefined, false);
  const [[{ draft }]] = await Promise.all([once(loop, 'commit'), submit(shuttle(), Buffer.from('raw'))]);
  expect([draft.outcomes.length, draft.originals]).toEqual([7, undefined]);
});

test('a round writes nothing beyond its batch, where a term may have begun that it has not claimed', async () => {
  const { archive, history, submit } = await leading();
  for (const events of [shuttle(), [delay(10)]]) await submit(events);
  expect(await Array.fromAsync(catchUp(history, archive, 2))).toEqual([2]);
});

test("a leader of an earlier stream cannot move this one's cursor", async () => {
  const { history, loop, submit } = await leading();
  await submit(shuttle());
  expect([await history.release(2, 'earlier'), await history.cursor()]).toEqual([0, 1]);
  expect([await history.release(1, loop.head.stream), await history.cursor()]).toEqual([1, 2]);
});
