import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';

const late = (minutes, clock) => delay(minutes, { at: at(clock) });

/** How many minutes the turn was short at each of these times. */
const shortAt = (node, ...times) =>
  Promise.all(
    times.map(async (time) => {
      const { conflicts, detail } = await node.get(`/api/history/conflicts?at=${time}`);
      return conflicts?.[0].shortfall / 60 || detail;
    }),
  );
const gapsOn = async (node) => (await node.get('/api/history/trips/3023')).gaps;
const archived = (postgres, store) =>
  eventually(async () =>
    expect(await postgres.sql('SELECT batch FROM omloop_unarchived', store)).toEqual([]),
  );

test('a follower and a standby replay the past, and so does a store that is promoted or restored', async () => {
  const primary = await startPostgres();
  onTestFinished(primary.close);
  const store = await primary.freshUrl();
  const archive = ['--archive', scratchFolder()];
  const serve = (url, ...flags) =>
    built.serve(['serve', '--store', url, ...archive, '--archive-every', '1', '--clock', 'events', ...flags]);
  const [leader, follower] = [await serve(store), await serve(store)];
  const standby = await startPostgres(primary);
  onTestFinished(standby.close);
  const copy = Object.assign(new URL(store), { port: standby.port }).href;
  const south = await serve(copy, '--site', 'south');

  for (const events of [shuttle(), late(6, '05:00'), late(7, '05:10')]) await follower.command(events);
  await archived(primary, store);
  expect(await shortAt(follower, '05:05', '05:10')).toEqual([2, 3]);
  await follower.stop('SIGTERM');
  await eventually(async () => expect(await shortAt(south, '05:05', '05:10')).toEqual([2, 3]));
  expect(await gapsOn(south)).toEqual([]);
  const backup = join(scratchFolder(), 'backup.omloop');
  await built.run(['backup', backup, '--store', store]);

  // The standby gets the first of these two commits, and the archive both.
  await leader.command(late(8, '05:20'));
  await eventually(async () => expect(await shortAt(south, '05:20')).toEqual([4]));
  await standby.stop();
  await leader.command(late(9, '05:30'));
  await archived(primary, store);
  await leader.stop('SIGKILL');
  await primary.kill();
  await standby.start();
  await standby.sql('SELECT pg_promote()');
  await eventually(async () => expect((await built.run(['promote', 'south', '--store', copy])).code).toBe(0));
  await eventually(async () => expect((await south.get('/health/ready')).role).toBe('leader'));
  await south.command(late(10, '05:40'));

  expect(await shortAt(south, '05:05', '05:35', '05:40')).toEqual([2, 4, 6]);
  const verified = await built.run(['replay', '--store', copy, ...archive, '--verify', '--json']);
  expect(JSON.parse(verified.stdout)).toMatchObject({ published: 4, differences: 0, gaps: [] });
  await archived(standby, copy);
  await standby.sql('DELETE FROM omloop_journal WHERE batch < (SELECT MAX(batch) FROM omloop_journal)', copy);
  expect([await shortAt(south, '05:05'), await gapsOn(south)]).toEqual([[2], []]);
  await south.stop('SIGTERM');

  await primary.start();
  const fresh = await primary.freshUrl();
  await built.run(['restore', backup, '--store', fresh]);
  const restored = await serve(fresh);
  await restored.command(late(11, '06:00'));
  expect(await shortAt(restored, '05:05', '05:45', '06:00')).toEqual([2, 3, 7]);
});
