import { expect, test } from 'vitest';
import { MOST_QUESTIONS, Replayer } from '../../src/replay/replayer.ts';
import { validatorOf } from '../documents/validators.ts';
import { runningShuttle } from '../service/running.ts';
import { at, DATE, delay } from '../service/shuttle.ts';

test('each route gives what its live one gave then, as the document says', async () => {
  const { get, command, listen } = await runningShuttle({ archive: 'off' });
  const [{ id }] = (await command(delay(10, { at: at('07:50') }))).opened;
  const paths = [
    'conflicts?format=csv',
    `conflicts/${id}/explanation?lang=nl`,
    `details/trips/${DATE}%2F3020?`,
    'plan-findings?limit=5',
  ];
  const then = await Promise.all(paths.map((path) => get(`/api/${path}`)));
  const desk = await listen('view=desk');
  await desk.heard();
  await command(delay(0));

  for (const [index, path] of paths.entries())
    expect(await get(`/api/history/${path}&at=07:52`), path).toEqual(then[index]);
  const { changes, status } = await get('/api/history/picture?at=07:52');
  expect(changes).toMatchObject(desk.messages[0].changes);
  expect(desk.messages[0].status).toMatchObject(status);
  expect((await get('/api/history/conflicts?at=07:55')).conflicts).toEqual([]);

  const faults = validatorOf(await get('/api/openapi.json'));
  for (const [path, url] of [
    ['', ''],
    ['/conflicts', `/conflicts?at=${at('07:50')}`],
    ['/{of}/{id}', '/trips/3020?lang=nl'],
  ]) {
    const schema = ['paths', `/api/history${path}`, 'get', 'responses', '200', 'content', 'application/json'];
    expect(faults(await get(`/api/history${url}`), ...schema, 'schema'), url).toEqual([]);
  }
  expect(await get('/api/history')).toEqual({ from: at('00:00'), to: at('07:55'), timeZone: '+01:00' });
  expect((await get('/api/history/trips/3020?lang=nl')).lines[1].text).toBe('Vertraging gemeld: +10 min');

  for (const [url, code] of Object.entries({
    conflicts: 'invalid-request',
    'conflicts?at=noon': 'invalid-request',
    'conflicts?at=07:50&format=xml': 'invalid-request',
    'units/9547?date=today': 'invalid-request',
    'conflicts?at=2027-01-04T09:00': 'not-found',
    'picture?at=2026-12-31T09:00': 'not-found',
    [`conflicts/${id}/explanation?at=07:00`]: 'not-found',
    'stations/UT': 'not-found',
  }))
    expect((await get(`/api/history/${url}`)).code, url).toBe(code);
});

test('only so many questions wait, and one whose asker has gone is dropped', async () => {
  const replayer = new Replayer({ signal: new AbortController().signal });
  const ask = () => replayer.ask({ ask: 'span' }, () => false).catch(({ code }) => code);
  const codes = await Promise.all(Array.from({ length: MOST_QUESTIONS + 1 }, ask));
  expect([...codes.slice(-2), await ask()]).toEqual(['unavailable', 'rate-limited', 'unavailable']);
});
