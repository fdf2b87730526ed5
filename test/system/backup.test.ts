import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { running } from '../service/running.ts';
import { delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

/** A backup of a running service that has published three changes and one dead letter. */
async function backedUp() {
  const service = await running({ wait: 0 });
  await service.command(delay(10, { trip: 'unknown' }));
  await eventually(async () => expect((await service.get('/api/dead-letters')).seq).toBe(1));
  for (const events of [shuttle(), delay(10), delay(11), delay(12)]) await service.command(events);
  const file = join(scratchFolder(), 'monday.omloop');
  expect(await built.run(['backup', file, '--data', service.data])).toMatchObject({ code: 0, stderr: '' });
  return { service, file };
}

test('a running SQLite store moves to PostgreSQL, and goes on there in a new stream', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const [{ service, file }, store] = [await backedUp(), await postgres.freshUrl()];
  const before = await service.get('/api/conflicts');

  expect(await built.run(['restore', file, '--store', store])).toMatchObject({ code: 0, stderr: '' });
  const { get, command, listen, stop } = await running({ store });
  const { stream, ...after } = await get('/api/conflicts');
  await command(delay(0));

  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(stream).not.toBe(before.stream);
  expect({ ...after, stream: before.stream }).toEqual({ ...before, seq: 1 });
  const fromTheStart = await listen(`stream=${stream}&after=0`);
  expect(await fromTheStart.heard()).toEqual(['opened 1', 'closed 2']);
  expect(fromTheStart.messages[0]).toMatchObject({ stream, conflict: before.conflicts[0] });
  expect(await (await listen(`stream=${before.stream}&after=1`)).heard()).toEqual(['snapshot 2']);
  expect((await get('/api/dead-letters')).deadLetters).toMatchObject([{ stream, seq: 1 }]);
  expect(
    await postgres.sql('SELECT due_at, station, trips, units, state, reason FROM omloop_conflicts', store),
  ).toEqual([
    {
      due_at: new Date(before.conflicts[0].dueAt),
      station: 'ASD',
      trips: '3020,3023',
      units: '9547',
      state: 'closed',
      reason: 'resolved',
    },
  ]);
  await stop();
});

test('a file that is cut short, damaged or foreign is refused, and no store is made', async () => {
  const whole = readFileSync((await backedUp()).file);
  const data = join(scratchFolder(), 'data');
  const cases = [
    [whole.subarray(0, -1), 'cut short or damaged'],
    [whole.subarray(0, whole.length >> 1), 'cut short or damaged'],
    [whole.map((byte, index) => (index === 200 ? ~byte : byte)), 'cut short or damaged'],
    ['', 'not an Omloop backup'],
    ['trip,delay\n3020,60\n', 'not an Omloop backup'],
    ['Omloop backup, format 99\n…', 'it has format 99'],
  ];

  for (const [content, reason] of cases) {
    const result = await built.run(['restore', scratchFile('backup', content), '--data', data]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
  }

  expect(existsSync(data)).toBe(false);
});

test('neither command overwrites what is there', async () => {
  const { service, file } = await backedUp();
  const [database, empty] = [join(service.data, 'omloop.db'), scratchFolder()];
  const complaint = async (...args) => (await built.run(args)).stderr;

  expect(await complaint('restore', file, '--data', service.data)).toContain('in use by another Omloop');
  await service.stop();
  const before = readFileSync(database);
  expect(await complaint('restore', file, '--data', service.data)).toContain('already holds data');
  expect(await complaint('backup', database, '--data', service.data)).toContain('not an Omloop backup');
  expect(await complaint('backup', join(empty, 'file'), '--data', empty)).toContain('cannot open');
  expect(await complaint('backup', join(empty, 'no', 'file'), '--data', service.data)).toContain(
    'cannot write',
  );

  expect(readFileSync(database).equals(before)).toBe(true);
  expect(readdirSync(empty)).toEqual([]);
  expect(await complaint('backup', file, '--data', service.data)).toBe('');
});

test('subscribers on Kafka hear of all that a data folder does after it was put back', async () => {
  const { flags, follow } = ownTopics();
  const [data, copy] = [scratchFolder(), scratchFolder()];
  const serve = (folder) => built.serve(['serve', '--data', folder, '--clock', 'events', ...flags]);
  const first = await serve(data);
  await first.command(shuttle());
  await first.stop('SIGTERM');
  cpSync(data, copy, { recursive: true });
  const later = await serve(data);
  const changes = await follow('conflicts');
  for (const minutes of [10, 11, 0]) await later.command([delay(minutes)]);
  const [{ stream }] = await changes(3);
  await later.stop('SIGTERM');

  const putBack = await serve(copy);
  await eventually(async () => expect((await putBack.get('/api/conflicts')).stream).not.toBe(stream));
  await eventually(() => putBack.command([delay(20)]));

  const [, , , news] = await changes(4);
  expect(news).toMatchObject({ seq: 1, change: 'opened', conflict: { shortfall: 16 * 60 } });
  expect(news.stream).not.toBe(stream);
});
