import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { childrenOf } from '../../bench/usage.ts';
import { archiveAt, caughtUp, everyRecord, outletOf } from '../archive/served.ts';
import { built } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

const serve = (place: string, ...flags: string[]) =>
  built.serve(['serve', '--clock', 'events', '--archive', place, '--archive-every', '0.1', ...flags]);

test('Kafka records are archived as they came, malformed ones too', async () => {
  const { prefix, flags, create, produce } = ownTopics();
  const values = [...shuttle(), delay(10)].map((event) => Buffer.from(JSON.stringify(event)));
  values.splice(3, 0, Buffer.from('{"type": \xff\0', 'latin1'));
  await create('train-events');
  await produce(
    'train-events',
    values.map((value) => ({ value })),
  );
  const place = scratchFolder();
  const service = await serve(place, '--data', scratchFolder(), ...flags);
  await eventually(async () => expect(await service.conflicts()).toHaveLength(1));
  await caughtUp(service);

  const archive = await archiveAt(place);
  const source = `${prefix}.train-events`;
  const inputs = await everyRecord(archive, 'input');
  expect(inputs.map(({ source, raw, origin }) => [source, raw, JSON.parse(origin).offset])).toEqual(
    values.map((value, offset) => [source, value, offset]),
  );
  expect((await everyRecord(archive, 'event')).map(({ origin }) => origin)).toEqual(
    inputs.toSpliced(3, 1).map(({ origin }) => origin),
  );
});

test('kill -9 of a round, and then of the service, in the middle of a write loses and repeats nothing', async () => {
  const [place, data] = [scratchFolder(), scratchFolder()];
  const folder = join(place, 'default');
  const partials = () =>
    (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.partial'));
  const ids = [];
  async function sendUntilWriting(service) {
    const events = Array.from({ length: 3000 }, (_, at) => delay(at % 3, { id: `e${ids.length + at}` }));
    ids.push(...events.map(({ id }) => id));
    const left = partials();
    await service.post('/api/events', events);
    // A write can slip between two looks, and then nothing is left to write.
    await vi.waitUntil(
      async () => partials().some((name) => !left.includes(name)) || (await outletOf(service)).lag === 0,
      { timeout: 45_000, interval: 1 },
    );
  }
  const args = ['serve', '--clock', 'events', '--archive', place, '--archive-every', '0.1', '--data', data];
  const first = await built.serve(args);
  await first.command(shuttle());
  await sendUntilWriting(first);
  const pid = JSON.parse(first.output.stdout.split('\n')[0]).pid;
  for (const child of await childrenOf(pid)) process.kill(child, 'SIGKILL');
  await sendUntilWriting(first);
  expect(await first.stop('SIGKILL')).toMatchObject({ stderr: '' });

  await caughtUp(await built.serve(args));
  const events = await everyRecord(await archiveAt(place), 'event');
  expect(events.slice(7).map(({ body }) => JSON.parse(body).id)).toEqual(ids);
});

test('a backlog survives a restore into PostgreSQL, where a follower passes input on and then takes over', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const [place, data, file] = [
    scratchFile('archive', 'in the way'),
    scratchFolder(),
    join(scratchFolder(), 'backup'),
  ];
  const store = await postgres.freshUrl();
  const old = await serve(place, '--data', data);
  await old.command([...shuttle(), delay(10)]);
  const before = (await old.get('/api/conflicts')).stream;
  await old.stop('SIGTERM');
  rmSync(place);
  expect(await built.run(['backup', file, '--data', data])).toMatchObject({ code: 0 });
  expect(await built.run(['restore', file, '--store', store])).toMatchObject({ code: 0 });

  const leader = await serve(place, '--store', store, '--node', 'a');
  const follower = await serve(place, '--store', store, '--node', 'b');
  await follower.command(delay(11));
  expect(await leader.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  await eventually(async () =>
    expect(await follower.get('/health/ready')).toMatchObject({ role: 'leader', ready: true }),
  );
  await follower.command(delay(12));
  await caughtUp(follower);

  const archive = await archiveAt(place);
  const { stream } = await follower.get('/api/conflicts');
  const inOrder = async (kind) => (await everyRecord(archive, kind)).sort((a, b) => a.batch - b.batch);
  expect((await inOrder('event')).slice(7)).toMatchObject([
    { stream: before, seconds: 600 },
    { stream, seconds: 660 },
    { stream, seconds: 720 },
  ]);
  expect((await inOrder('input')).slice(1).map(({ raw }) => JSON.parse(String(raw)))).toEqual([
    delay(11),
    delay(12),
  ]);
  expect((await inOrder('change')).map(({ status }) => status)).toEqual(['opened', 'updated', 'updated']);
  await eventually(async () => expect(await inOrder('snapshot')).toMatchObject([{ stream }]));
  expect(await postgres.sql('SELECT batch FROM omloop_unarchived', store)).toEqual([]);
  await follower.stop('SIGTERM');
});

test('PostgreSQL that has gone back in time while no node ran begins a new stream, and loses nothing', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const [place, store] = [scratchFolder(), await postgres.freshUrl()];
  async function run(url, ...commands) {
    const service = await serve(place, '--store', url);
    const released = () =>
      eventually(async () => expect(await postgres.sql('TABLE omloop_unarchived', url)).toEqual([]));
    await released();
    for (const events of commands) await service.command(events);
    await released();
    const { stream } = await service.get('/api/conflicts');
    expect(await service.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
    return stream;
  }
  const first = await serve(place, '--store', store);
  await first.command(shuttle());
  await first.stop('SIGTERM');
  const name = new URL(store).pathname.slice(1);
  await postgres.sql(`CREATE DATABASE earlier TEMPLATE ${name}`);
  const before = await run(store, delay(10), delay(11));

  const after = await run(store.replace(name, 'earlier'), delay(20));

  const events = (await everyRecord(await archiveAt(place), 'event')).filter(({ seconds }) => seconds);
  expect(after).not.toBe(before);
  expect(events.sort((a, b) => a.seconds - b.seconds)).toMatchObject([
    { stream: before, seconds: 600 },
    { stream: before, seconds: 660 },
    { stream: after, seconds: 1200 },
  ]);
});
