import { expect, onTestFinished, test } from 'vitest';
import { bearer, clientWith, TOKENS } from '../access/signed-in.ts';
import { built } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { clientOf } from '../service/client.ts';
import { delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

const at = (node, network: string) => clientOf(`${node.url}/networks/${network}`);
const serve = (settings: object, ...flags: string[]) =>
  built.serve([
    'serve',
    '--config',
    scratchFile('omloop.json', JSON.stringify({ clock: 'events', ...settings })),
    ...flags,
  ]);

test('each network has its own facts, topics, time zone and rights, and one that cannot start stops no other', async () => {
  const topics = ownTopics();
  const networks = {
    north: { timeZone: 'Europe/Helsinki' },
    default: {},
    secret: { tokens: TOKENS },
    broken: { plan: 'missing.zip' },
  };
  const node = await serve({ networks, data: scratchFolder() }, ...topics.flags);
  const [north, secret] = [at(node, 'north'), clientWith(at(node, 'secret').url, bearer('wall'))];
  await north.ready();
  const desk = await north.listen();

  await node.command([...shuttle(), delay(5)]);
  const posted = await north.post('/api/events', [...shuttle(), delay(10)]);

  expect(posted.headers.get('location')).toBe(`/networks/north/api/commands/${posted.body.command}`);
  expect(await north.conflicts()).toMatchObject([{ shortfall: 360, dueAt: '2027-01-04T09:37:00+02:00' }]);
  expect(await desk.heard()).toEqual(['snapshot 0', 'opened 1']);
  expect(await at(node, 'default').conflicts()).toMatchObject([
    { shortfall: 60, dueAt: '2027-01-04T08:37:00+01:00' },
  ]);
  expect(await (await topics.follow('conflicts'))(1)).toMatchObject([{ conflict: { shortfall: 60 } }]);
  expect(await (await topics.follow('conflicts', '-north'))(1)).toMatchObject([
    { conflict: { shortfall: 360 } },
  ]);
  await eventually(async () => expect((await secret.get('/api/conflicts')).body.conflicts).toEqual([]));
  expect((await at(node, 'secret').request('/api/conflicts')).status).toBe(401);
  expect((await clientWith(north.url, { host: 'elsewhere.example' }).get('/api/conflicts')).status).toBe(403);
  expect((await at(node, 'west').request('/api/conflicts')).status).toBe(404);
  await eventually(async () =>
    expect((await at(node, 'broken').get('/api/conflicts')).detail).toContain('cannot start'),
  );
  expect(node.output.stdout).toContain('missing.zip');
  expect(await node.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
});

test('networks move to a node that joins, are reached through any, and come back when it dies', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const store = await postgres.freshUrl();
  const settings = { store, networks: ['east', 'west'], copies: 1 };
  const membersAt = (node) =>
    Promise.all(
      settings.networks.map(async (network) =>
        (await at(node, network).get('/api/status')).members
          .map((member) => `${member.node} ${member.role}`)
          .join(),
      ),
    );
  const a = await serve(settings, '--node', 'a');
  await at(a, 'west').ready();
  await at(a, 'east').command([...shuttle(), delay(5)]);
  await at(a, 'west').command([...shuttle(), delay(10)]);

  const b = await serve(settings, '--node', 'b');
  await eventually(async () => expect((await membersAt(a)).sort()).toEqual(['a leader', 'b leader']));
  for (const node of [a, b]) {
    expect(await at(node, 'east').conflicts()).toMatchObject([{ shortfall: 60 }]);
    expect(await (await at(node, 'west').listen('after=0')).heard()).toEqual(['opened 1']);
  }

  await b.stop('SIGKILL');
  await eventually(async () => expect(await membersAt(a)).toEqual(['a leader', 'a leader']));
  expect(await at(a, 'west').conflicts()).toMatchObject([{ shortfall: 360 }]);
  expect(await postgres.sql('SELECT shortfall FROM omloop_east_conflicts', store)).toEqual([
    { shortfall: 60 },
  ]);
});
