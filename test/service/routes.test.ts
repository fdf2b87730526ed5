import { once } from 'node:events';
import { get as httpGet } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/http/problem.ts';
import { running, runningShuttle } from './running.ts';
import { at, delay } from './shuttle.ts';

const defect = {
  type: 'defect.reported',
  at: at('07:55'),
  defect: 'brake',
  unit: '9547',
  effect: 'out-of-service',
};

test('conflicts can be filtered', async () => {
  const { command, conflicts } = await runningShuttle();
  await command([delay(10), defect]);
  const kinds = async (query) => [...new Set((await conflicts(query)).map(({ kind }) => kind))].sort();

  expect(await kinds('unit=9547&duty=A1&date=2027-01-04')).toEqual(['late-turnaround', 'unfit-unit']);
  expect(await kinds('kind=unfit-unit&kind=too-long')).toEqual(['unfit-unit']);
  expect(await kinds('station=ASD&trip=3020&severity=major')).toEqual(['late-turnaround']);
  expect(await kinds('cause=brake')).toEqual(['unfit-unit']);
  expect(await kinds('where=shortfall > 300')).toEqual(['late-turnaround']);
  expect(await kinds('unit=9548')).toEqual([]);
});

test('maps are listed, queried through their indexes, and paged', async () => {
  const { command, get, request } = await runningShuttle();
  await command([delay(10), defect, delay(1, { trip: 'unknown' })]);
  await command(delay(0));

  expect(await get("/api/maps/units?where=unitType = 'ICM4' AND carriages > 3")).toMatchObject({
    total: 1,
    explain: expect.stringContaining('hash index on unitType'),
    entries: [{ unit: '9547', carriages: 4 }],
  });
  expect(await get('/api/maps/trips?offset=1&limit=1')).toMatchObject({
    total: 2,
    entries: [{ trip: '3023' }],
  });
  expect(await get('/api/maps/closed-conflicts')).toMatchObject({ entries: [{ reason: 'resolved' }] });
  const { maps } = await get('/api/maps');
  expect(maps).toEqual(expect.arrayContaining(['duties', 'defects', 'waiting']));
  for (const map of maps)
    expect(await request(`/api/maps/${map}`)).toMatchObject({ status: 200, body: { map } });
});

test('errors are problem details with a stable code', async () => {
  const { request, post } = await running();

  for (const [ask, status, code, detail] of [
    [() => request('/api/nothing'), 404, 'not-found', 'no route'],
    [() => request('/api/commands/1'), 404, 'not-found', 'no such command'],
    [() => request('/api/maps/boats'), 404, 'not-found', 'the maps are units'],
    [() => request('/api/maps/%E0'), 400, 'invalid-request', 'decode'],
    [() => request('/api/maps/units?limit=-1'), 400, 'invalid-request', 'limit'],
    [() => request('/api/maps/units?where=colour = 1'), 400, 'invalid-query', 'colour'],
    [() => request('/api/conflicts?where=kind ='), 400, 'invalid-query', 'ends too soon'],
    [() => post('/api/what-if', [{}]), 400, 'invalid-event', 'type is missing'],
    [() => post(`/api/events?client=${'x'.repeat(257)}`, delay(1)), 400, 'invalid-request', 'client'],
    [() => post('/api/events', delay(1), 'text/plain'), 415, 'unsupported-type', 'application/json'],
    [() => post('/api/events', Buffer.alloc(MAX_BODY_BYTES + 1)), 413, 'too-large', '64 MiB'],
  ]) {
    const answer = await ask();
    expect(answer).toMatchObject({
      status,
      body: {
        type: 'about:blank',
        title: expect.any(String),
        status,
        code,
        detail: expect.stringContaining(detail),
      },
    });
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
  }
});

test("another site's Host or Origin is refused, on the WebSocket too", async () => {
  const { url, listen } = await running();
  const { port } = new URL(url);
  async function codeFor(headers) {
    const [response] = await once(httpGet(`${url}/api/conflicts`, { headers }), 'response');
    return (await json(response)).code ?? response.statusCode;
  }

  expect(await codeFor({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
  expect(await codeFor({ host: `[::1]:${port}` })).toBe(200);
  for (const host of ['other.example', '127.0.0.1.other.example'])
    expect(await codeFor({ host })).toBe('forbidden-host');
  for (const origin of ['http://other.example', 'http://127.0.0.1:1', 'null']) {
    expect(await codeFor({ origin })).toBe('forbidden-origin');
    await expect(listen('', { origin })).rejects.toThrow('403');
  }
  await expect(listen('', { headers: { host: 'other.example' } })).rejects.toThrow('403');
  expect(await (await listen('', { origin: url })).heard()).toEqual(['snapshot 0']);
});

test('health and status give role, lag and what could not be checked', async () => {
  const { request, get } = await runningShuttle();
  const health = { ready: true, reasons: [], role: 'leader', lag: 0, feeds: [], simulated: false };

  expect(await request('/health/live')).toMatchObject({ status: 200, body: health });
  expect(await request('/health/ready')).toMatchObject({ status: 200, body: health });
  expect(await get('/api/status')).toMatchObject({
    ...health,
    unchecked: expect.arrayContaining([{ kind: 'too-long', reason: expect.any(String) }]),
  });
});

test('metrics count events, changes, dead letters and open conflicts', async () => {
  const { command, get, logged } = await runningShuttle();
  await command(delay(10));
  await command(delay(10, { call: 'GN' }));
  await command(delay(10, { trip: 'unknown' }));

  expect((await get('/metrics')).split('\n')).toEqual(
    expect.arrayContaining([
      'omloop_ready 1',
      'omloop_events_total{type="trip.set",status="applied"} 2',
      'omloop_events_total{type="trip.delayed",status="rejected"} 1',
      'omloop_commits_total{result="failed"} 0',
      'omloop_changes_total{change="opened"} 1',
      'omloop_dead_letters_total 1',
      'omloop_waiting_events 1',
      'omloop_input_lag_records 0',
      'omloop_open_conflicts{kind="late-turnaround"} 1',
      'omloop_open_conflicts{kind="too-long"} 0',
      'omloop_event_to_publication_seconds_count{sink="websocket"} 1',
    ]),
  );
  expect(logged.map((line) => JSON.parse(line))).toMatchObject([{ msg: 'dead letter', total: 1 }]);
});

test('a port that is taken is named, and the store is let go', async () => {
  const { port } = new URL((await running()).url);
  const { data, stop } = await running();
  await stop();

  await expect(running({ data, port })).rejects.toThrow(`port ${port} is in use`);

  await (await running({ data })).ready();
});

test('the wall clock is refused on a replay of past days', async () => {
  const first = await running();
  const calls = ['08:00', '08:30'].map((clock) => ({ station: clock, arrival: `2020-01-06T${clock}:00Z` }));
  await first.command({ type: 'trip.set', at: '2020-01-06T04:00:00Z', trip: '1', date: '2020-01-06', calls });
  await first.stop();

  await expect(running({ data: first.data, clock: 'wall' })).rejects.toThrow('add --clock events');
});

test('a misspelt filter is refused, so that it does not look like an all-clear', async () => {
  const { get } = await running();

  expect(await get('/api/conflicts?kind=late_turnaround')).toMatchObject({
    status: 400,
    code: 'invalid-query',
  });
});
