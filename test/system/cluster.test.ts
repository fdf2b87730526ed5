import { once } from 'node:events';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { bearer, clientWith, TOKENS } from '../access/signed-in.ts';
import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { startPostgres, type TestPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

let postgres: TestPostgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.close());

const serve = (store: string, ...flags: string[]) =>
  built.serve(['serve', '--store', store, '--clock', 'events', ...flags]);
const shortfalls = async (node) => (await node.conflicts()).map(({ shortfall }) => shortfall);
const leads = (node) =>
  eventually(async () =>
    expect(await node.get('/health/ready')).toMatchObject({ role: 'leader', ready: true }),
  );

test('a follower serves all that the leader does, and its own settings count only once it leads', async () => {
  const store = await postgres.freshUrl();
  const leader = await serve(store, '--node', 'a');
  const follower = await serve(store, '--node', 'b', '--major-from', '600');
  const desk = await follower.listen('client=desk');

  await leader.command(shuttle());
  const outcome = await follower.command(delay(10), 'client=desk');

  expect(outcome).toMatchObject({ status: 'applied', opened: [{ severity: 'major' }] });
  expect(await follower.get('/api/conflicts')).toEqual(await leader.get('/api/conflicts'));
  expect(await desk.heard()).toEqual(['snapshot 0', 'opened 1', 'outcome applied']);
  expect((await follower.post('/api/what-if', [delay(0)])).body.closed).toHaveLength(1);
  expect((await follower.get(`/api/conflicts/${outcome.opened[0].id}/fixes`)).fixes).not.toEqual([]);
  expect((await follower.get('/health/ready')).members).toMatchObject([
    { node: 'a', role: 'leader' },
    { node: 'b', role: 'follower', behind: 0 },
  ]);

  expect(await leader.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  await leads(follower);
  expect(await follower.conflicts()).toMatchObject([{ severity: 'minor' }]);
  expect((await desk.heard()).at(-1)).toBe('updated 2');
});

test('a follower that has missed more than the log keeps reads the store again, and its clients resume', async () => {
  const store = await postgres.freshUrl();
  const [leader, follower] = [await serve(store), await serve(store)];
  await follower.command(shuttle());
  const closed = once((await follower.listen()).socket, 'close');

  void follower.stop('SIGSTOP');
  await leader.command([delay(10), { type: 'unit.removed', at: delay(0).at, unit: '9548' }]);
  await postgres.sql('DELETE FROM omloop_commits', store);
  void follower.stop('SIGCONT');

  expect((await closed)[0]).toBe(1012);
  expect(await (await follower.listen('after=0')).heard()).toEqual(['opened 1']);
  expect((await follower.get('/api/maps/units')).entries).toMatchObject([{ unit: '9547' }]);
});

test('when the database loses a commit that was seen, every node goes back with it, in a new stream', async () => {
  const store = await postgres.freshUrl();
  const nodes = [await serve(store), await serve(store)];
  await nodes[1].command([...shuttle(), delay(10)]);
  const tables = ['head', 'entries', 'journal', 'outbox', 'commits'];
  const inOne = (sql) =>
    postgres.sql(
      `BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK omloop_head; ${tables.map(sql).join(';')}; COMMIT`,
      store,
    );
  await inOne((table) => `CREATE TABLE old_${table} AS TABLE omloop_${table}`);
  await nodes[1].command(delay(20));
  const { stream } = await nodes[1].get('/api/conflicts');

  await inOne((table) => `DELETE FROM omloop_${table}; INSERT INTO omloop_${table} TABLE old_${table}`);

  for (const node of nodes)
    await eventually(async () =>
      expect(await node.get('/api/conflicts')).toMatchObject({
        stream: expect.not.stringMatching(stream),
        seq: 1,
        conflicts: [{ shortfall: 360 }],
      }),
    );
  expect(await nodes[0].command(delay(0))).toMatchObject({ closed: [{}] });
});

test('a session holds on every node, until it is ended on any', async () => {
  const store = await postgres.freshUrl();
  const start = async () => {
    const { output } = built.start(['serve', '--store', store, '--port', '0', '--tokens', TOKENS.join()]);
    return eventually(() => /listening on (http[^"]+)/.exec(output.stdout)[1]);
  };
  const [a, b] = await Promise.all([start(), start()]);
  const { headers } = await clientWith(a, bearer('desk')).post('/auth/login');
  const [here, there] = [a, b].map((url) =>
    clientWith(url, { cookie: headers['set-cookie'][0].split(';')[0] }),
  );

  expect((await there.get('/api/me')).body).toMatchObject({ name: 'desk' });
  await there.post('/auth/logout');
  await eventually(async () => expect((await here.get('/api/me')).status).toBe(401));
});

test('a second node on SQLite is refused, and so is one of an incompatible version', async () => {
  const [data, store] = [scratchFolder(), await postgres.freshUrl()];
  await built.serve(['serve', '--data', data]);
  await serve(store);
  await postgres.sql('UPDATE omloop_members SET protocol = 99', store);

  const refusals = await Promise.all(
    [
      ['--data', data],
      ['--store', store],
    ].map((flags) => built.run(['serve', '--port', '0', ...flags])),
  );

  expect(refusals).toMatchObject([
    { code: 2, stderr: expect.stringContaining('a cluster needs PostgreSQL or Oracle') },
    { code: 2, stderr: expect.stringContaining('it speaks cluster protocol 1, and they speak 99') },
  ]);
});

test('a second site on a standby serves reads, and once promoted goes on from its own Kafka', async () => {
  const primary = await startPostgres();
  onTestFinished(primary.close);
  const store = await primary.freshUrl();
  const topics = ownTopics();
  const first = await serve(store, ...topics.flags);
  const standby = await startPostgres(primary);
  onTestFinished(standby.close);
  const copy = Object.assign(new URL(store), { port: standby.port }).href;
  const second = await serve(copy, '--site', 'south', ...topics.flags);
  const record = (event, timestamp: number) => ({
    value: JSON.stringify(event),
    timestamp: String(start + timestamp),
  });
  const start = Date.now();
  const replicated = [
    ...shuttle().map((event) => record(event, 0)),
    record(delay(9), 2),
    record(delay(10), 1),
  ];
  await topics.produce('train-events', replicated);
  await eventually(async () => expect(await shortfalls(second)).toEqual([360]));
  const before = await second.get('/api/conflicts');
  const promote = () => built.run(['promote', 'south', '--store', copy]);

  expect((await second.post('/api/events', delay(1))).body.detail).toContain('site south is a standby');
  expect((await promote()).stderr).toContain('site main still has running nodes');

  // The standby misses the last commit, and its own Kafka has the same records at other offsets.
  await standby.stop();
  const lost = record(delay(12), 2);
  await topics.produce('train-events', [lost]);
  await eventually(async () => expect(await shortfalls(first)).toEqual([480]));
  await first.stop('SIGKILL');
  await primary.kill();
  await standby.start();
  await eventually(async () =>
    expect(await second.get('/api/conflicts')).toMatchObject({ stale: true, seq: before.seq }),
  );
  await eventually(async () => expect((await promote()).stderr).toContain('promote the database first'));
  await second.stop('SIGTERM');
  const mirrored = ownTopics();
  const third = await serve(copy, '--site', 'south', ...mirrored.flags);
  await standby.sql('SELECT pg_promote()');
  await standby.sql(
    `UPDATE omloop_offsets SET topic = replace(topic, '${topics.prefix}', '${mirrored.prefix}')`,
    copy,
  );
  await mirrored.create('train-events');
  await mirrored.produce('train-events', [record(delay(99), -5), record(delay(98), -4), ...replicated, lost]);

  expect((await promote()).stdout).toContain('site south now leads');
  await leads(third);
  const changes = await (await mirrored.follow('conflicts'))(2);
  expect(changes).toMatchObject([
    { seq: 1, change: 'opened', conflict: { shortfall: 360 } },
    { seq: 2, change: 'updated', conflict: { shortfall: 480 } },
  ]);
  expect(changes[0].stream).not.toBe(before.stream);
  expect((await third.get('/api/status')).input.applied).toBe(replicated.length + 1);
  expect((await promote()).stdout).toContain('leads already');
});
