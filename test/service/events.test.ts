import { pack } from 'msgpackr';
import { expect, test } from 'vitest';
import { eventually } from '../servers/witness.ts';
import { running, runningShuttle } from './running.ts';
import { at, BAD_MESSAGEPACK, delay, jsonLines, shuttle } from './shuttle.ts';

test.each([
  ['application/json; charset=utf-8', (events) => `\uFEFF${JSON.stringify(events)}`],
  ['application/msgpack', (events) => pack(events)],
  ['application/x-ndjson', (events) => jsonLines(events).replaceAll('\n', '\r\n')],
])('events are taken as %s', async (type, encode) => {
  const { post, get } = await running();

  const { status, headers, body } = await post('/api/events', encode([...shuttle(), delay(10)]), type);

  expect(status).toBe(202);
  const outcome = await get(headers.get('location'));
  expect(outcome).toMatchObject({ command: body.command, status: 'applied', closed: [], rejected: [] });
  expect(outcome.opened).toMatchObject([
    { kind: 'late-turnaround', trips: ['3020', '3023'], units: ['9547'], dueAt: at('08:37'), shortfall: 360 },
  ]);
  expect(await get('/api/conflicts')).toMatchObject({
    stream: expect.any(String),
    seq: 1,
    now: at('07:55'),
    conflicts: outcome.opened,
    input: { applied: 8, rejected: 0, waiting: 0 },
  });
});

test('a body that is not valid gets a 400 that names the place and the cause, and none of it applies', async () => {
  const { post, get } = await runningShuttle();
  const before = await get('/api/conflicts');

  for (const [body, detail, type] of [
    [[delay(10), delay(0, { delay: 'late' })], /^event 2: trip.delayed: delay .*"late"/],
    [delay(10, { trip: undefined }), /trip is missing/],
    [delay(10, { at: '2027-01-04T07:55:00' }), /: at .*offset/],
    [delay(10, { at: null }), /: at /],
    [delay(10, { date: '2027-02-30' }), /: date /],
    [delay(8 * 24 * 60), /: delay /],
    [
      { ...shuttle()[4], calls: [{ station: 'UT', departure: at('08:00') }, {}] },
      /calls\[1\]\.station is missing/,
    ],
    [{ type: 'trip.vanished' }, /"trip.vanished" is not a known event type/],
    [[null], /event 1: an event must be an object/],
    [[], /no event/],
    ['', /empty/],
    ['{"type":', /not valid JSON/],
    [Buffer.from('{"type":"\xe9"}', 'latin1'), /not valid UTF-8/],
    [`${jsonLines([delay(10)])}\n{`, /^line 3: not valid JSON/, 'application/x-ndjson'],
    ...BAD_MESSAGEPACK.map((bytes) => [bytes, /not valid MessagePack/, 'application/msgpack']),
  ]) {
    const answer = await post('/api/events', body, type);
    expect(answer).toMatchObject({
      status: 400,
      body: { code: 'invalid-event', detail: expect.stringMatching(detail) },
    });
  }

  expect(await get('/api/conflicts')).toEqual(before);
});

test('a command is superseded, rejected, or pending until its trip is known', async () => {
  const { command, get } = await running();

  const early = await command(delay(10));
  expect(early).toMatchObject({ status: 'pending', waiting: ['trip 3020 of 2027-01-04 is not known'] });
  await command(shuttle());
  expect(await get(`/api/commands/${early.command}`)).toMatchObject({
    status: 'applied',
    opened: [{ shortfall: 360 }],
    waiting: [],
  });

  expect(await command(delay(20, { at: at('07:00') }))).toMatchObject({ status: 'superseded', updated: [] });
  expect(await command([delay(20, { call: 'GN' }), delay(0)])).toMatchObject({
    status: 'rejected',
    rejected: [expect.stringContaining('GN')],
    closed: [{ kind: 'late-turnaround' }],
  });
});

test('an event that waits too long is rejected', async () => {
  const { command, get } = await running({ wait: 0 });

  const { command: id } = await command(delay(10));

  const outcome = {
    status: 'rejected',
    rejected: [expect.stringContaining('the time to wait for it is over')],
  };
  await eventually(async () => expect(await get(`/api/commands/${id}`)).toMatchObject(outcome));
});

test('a what-if tells what would change, and changes nothing', async () => {
  const { post, get, command, listen } = await runningShuttle();
  await command(delay(10));
  const [before, listener] = [await get('/api/conflicts'), await listen()];
  const whatIf = async (event) => (await post('/api/what-if', [event])).body;

  expect(await whatIf(delay(20))).toMatchObject({ opened: [], updated: [{ shortfall: 960 }], closed: [] });
  expect(await whatIf(delay(0, { at: undefined }))).toMatchObject({ closed: before.conflicts });

  expect(await get('/api/conflicts')).toEqual(before);
  expect(await listener.heard()).toEqual(['snapshot 1']);
});

test('commands that come at once all apply, with no gap in seq', async () => {
  const { command, listen } = await runningShuttle();
  const listener = await listen();

  const outcomes = await Promise.all(Array.from({ length: 50 }, (_, index) => command(delay(10 + index))));

  expect(outcomes.map(({ opened, updated }) => opened.length + updated.length)).toEqual(Array(50).fill(1));
  await listener.heard();
  expect(listener.messages.map(({ seq }) => seq)).toEqual([...Array(51).keys()]);
});
