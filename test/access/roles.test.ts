import { expect, test } from 'vitest';
import { commandLine, fromSource, PLAIN_ENV } from '../cli/command.ts';
import { running } from '../service/running.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { bearer, clientWith, guarded } from './signed-in.ts';

const place = { type: 'unit.set', at: at('07:00'), unit: '9547', unitType: 'ICM4', station: 'UT' };

test('each role may do its own work, and no more', async () => {
  const { as, stranger } = await guarded();
  const users = [stranger, as('nobody'), as('wall'), as('desk'), as('planning')];

  for (const [statuses, path, events] of [
    ['200 200 200', '/api/conflicts'],
    ['200 200 200', '/API/status/'],
    ['200 200 200', '/api/maps/units'],
    ['200 200 200', '/api/me'],
    ['200 200 200', '/metrics'],
    ['200 200 200', '/api/what-if', shuttle()],
    ['403 202 202', '/api/events', delay(10)],
    ['403 202 202', '/api/events', place],
    ['403 403 202', '/api/events', { ...place, unitType: 'VIRM' }],
    ['403 403 202', '/api/events', { ...place, unit: 'new' }],
    ['403 403 202', '/api/events', [delay(11), ...shuttle()]],
    ['403 403 202', '/api/events', delay(12, { plan: 'next' })],
    ['403 403 200', '/api/dead-letters'],
    ['403 403 404', '/api/dead-letters/9/resend', {}],
  ] as const) {
    const answers = [];
    for (const user of users)
      answers.push((await (events ? user.post(path, events) : user.get(path))).status);
    expect(answers.join(' '), path + JSON.stringify(events)).toBe(`401 401 ${statuses}`);
  }
  await expect(stranger.listen()).rejects.toThrow('401');
  await expect(as('nobody').listen()).rejects.toThrow('401');
  expect(await (await as('wall').listen()).heard()).toEqual([expect.stringContaining('snapshot')]);
});

test('a refusal says what is needed, and applies nothing', async () => {
  const { as, stranger } = await guarded();

  expect(await stranger.get('/api/me')).toMatchObject({
    headers: { 'www-authenticate': 'Bearer realm="omloop"' },
    body: { code: 'unauthenticated', signIn: ['token'] },
  });
  expect((await as('desk').post('/api/events', [delay(10), ...shuttle()])).body).toMatchObject({
    code: 'forbidden',
    detail: 'station.set needs the role administrator, and desk is a controller',
  });
  expect((await as('desk').get('/api/conflicts')).body.conflicts).toEqual([]);
});

test('a stranger gets the documents, and of health only whether it is ready', async () => {
  const { as, stranger } = await guarded();

  for (const path of ['/health/live', '/health/ready']) {
    for (const user of [stranger, as('nobody')]) expect((await user.get(path)).body).toEqual({ ready: true });
    expect((await as('wall').get(path)).body).toMatchObject({ ready: true, role: 'leader' });
  }
  expect((await stranger.get('/api/openapi.json')).status).toBe(200);
});

test('the sign-in names the author, whatever the body says, also of what is sent again', async () => {
  const { as } = await guarded();
  const authors = async () =>
    (await as('planning').get('/api/dead-letters')).body.deadLetters.map(({ origin, original }) => [
      origin.by,
      JSON.parse(atob(original)).by,
    ]);

  const outcome = await as('desk').command(delay(10, { call: 'GN', by: 'relief' }));
  await as('planning').post('/api/dead-letters/1/resend');

  expect(outcome).toMatchObject({ status: 'rejected', by: 'desk' });
  expect(await authors()).toEqual([
    ['desk', 'desk'],
    ['planning', 'planning'],
  ]);
});

test('a decision keeps its author, also when another user sends the plan again', async () => {
  const { as } = await guarded();
  const assigned = {
    type: 'duty.assigned',
    at: at('07:00'),
    duty: 'A1',
    date: DATE,
    unit: '9548',
    by: 'relief',
  };

  await as('desk').command(assigned);
  await as('importer').command(shuttle());

  expect((await as('wall').get('/api/maps/duties')).body.entries).toMatchObject([
    { decisions: [{ type: 'duty.assigned', by: 'desk' }] },
  ]);
});

test("an outcome does not go to another user who takes the client's id", async () => {
  const { as, session } = await guarded();
  const [own, other] = [
    await (await session('desk')).listen('client=1'),
    await as('relief').listen('client=1'),
  ];

  await as('desk').command(delay(10), 'client=1');

  expect(await own.heard()).toEqual(['snapshot 0', 'opened 1', 'outcome applied']);
  expect(await other.heard()).toEqual(['snapshot 0', 'opened 1']);
});

test('with a sign-in, the Host and the Origin must still be its own', async () => {
  const { url } = await guarded({ publicUrl: 'https://omloop.example', allowedHosts: 'Omloop:8080' });

  for (const [headers, expected] of [
    [{ host: 'omloop.example', origin: 'https://omloop.example' }, 200],
    [{ origin: 'https://omloop.example' }, 200],
    [{ host: 'omloop:8080' }, 200],
    [{ host: '192.0.2.7:8080' }, 200],
    [{ host: 'other.example' }, 'forbidden-host'],
    [{ host: 'omloop.example', origin: 'http://omloop.example' }, 'forbidden-origin'],
    [{ host: 'omloop.example', origin: 'https://other.example' }, 'forbidden-origin'],
  ] as const) {
    const client = clientWith(url, { ...bearer('wall'), ...headers });
    expect((await client.get('/api/me')).body.code ?? 200).toBe(expected);
    if (expected === 200) await client.listen();
    else await expect(client.listen()).rejects.toThrow('403');
  }
});

test('with no sign-in anyone on loopback may do all', async () => {
  expect(await (await running()).get('/api/me')).toEqual({ name: null, role: 'administrator' });
});

test('omloop token makes a secret that the commands can use', async () => {
  const { stdout } = await fromSource.run(['token', 'reports', '--role', 'viewer']);
  const [, secret, entry] = /^OMLOOP_TOKEN=(\S+)$.*^OMLOOP_TOKENS=(\S+)$/ms.exec(stdout);
  const { url } = await running({ tokens: entry });
  const query = (OMLOOP_TOKEN) =>
    commandLine([process.execPath, 'src/cli/main.ts'], {
      env: { ...PLAIN_ENV, OMLOOP_TOKEN },
    }).run(['query', 'units', '--url', url]);

  expect(entry).toMatch(/^reports:viewer:sha256-[\da-f]{64}$/);
  expect(await query(`${secret}\r\n`)).toMatchObject({ code: 0 });
  expect(await query('')).toMatchObject({ code: 2, stderr: expect.stringContaining('set OMLOOP_TOKEN') });
  expect(
    (await clientWith(url, { authorization: `Bearer ${entry.split(':')[2]}` }).get('/api/me')).status,
  ).toBe(401);
});
