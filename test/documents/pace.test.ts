import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toSeconds } from '../../domain/time.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { OVERLAP_EVENTS, paced } from '../../src/cli/pace.ts';
import { fromSource } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { running } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';

test('events wait for their time', async () => {
  const events = ['08:00', '08:01', '08:02', '08:02'].map((clock) =>
    delay(1, { at: `2027-01-04T${clock}:00Z` }),
  );
  const sizes = [];
  for await (const part of paced(events, { speed: 300, from: toSeconds(events[1].at) }))
    sizes.push(part.length);
  expect(sizes).toEqual([2, 2]);
});

test('every kind of decision gets an id, so that none applies twice', async () => {
  const on = { at: '2027-01-04T08:00:00Z', date: '2027-01-04' };
  const types = ['duty.assigned', 'duty.cut', 'duties.swapped', 'trip.retimed'];
  const events = [...types.map((type) => ({ type, ...on })), delay(1)];
  const written = (await Array.fromAsync(paced(events, { speed: 1, from: Infinity }))).flat();
  expect(written.filter(({ id }) => id).map(({ type }) => type)).toEqual(types);
});

test('a feed that is stopped again and again, and loses what was on its way, ends as an undisturbed one', async () => {
  const simulation = simulate({ scale: 0.1, days: 2 });
  const events = [...simulation.plan(), ...simulation.live()].filter(({ at }) => at < '2027-01-05T10');
  const bookmark = join(scratchFolder(), 'bookmark');
  const [undisturbed, restarted] = [await running(), await running()];
  await undisturbed.command(events);

  let runs = 0;
  for (let ended = false; !ended; runs++) {
    const written = [];
    ended = true;
    for await (const part of paced(events, { speed: 1, from: Infinity, bookmark })) {
      written.push(...part);
      ended = written.length < 2 * OVERLAP_EVENTS;
      if (!ended) break;
    }
    expect((await restarted.command(ended ? written : written.slice(0, -2000))).rejected).toEqual([]);
  }

  expect(runs).toBeGreaterThan(3);
  expect(readFileSync(bookmark, 'utf8')).toBe(`${events.length}\n`);
  for (const map of ['duties', 'trips', 'conflicts', 'defects', 'blockages'])
    expect(await restarted.get(`/api/maps/${map}`)).toEqual(await undisturbed.get(`/api/maps/${map}`));
});

test.each([
  [['--speed', '0'], '--speed must be above 0'],
  [['--bookmark', 'place'], '--bookmark needs --speed'],
  [['--speed', '1', '--bookmark', 'no/such/folder'], 'the bookmark cannot be written'],
])('simulate %j is refused', async (args, cause) => {
  const outcome = await fromSource.run(['simulate', '--scale', '0.05', ...args]);
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test('a file that is no bookmark is left as it is', async () => {
  const bookmark = scratchFile('notes', 'Monday');
  await expect(paced([delay(1)], { speed: 1, from: Infinity, bookmark }).next()).rejects.toThrow(
    'not a bookmark',
  );
  expect(readFileSync(bookmark, 'utf8')).toBe('Monday');
});
