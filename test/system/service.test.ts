import { pack } from 'msgpackr';
import { expect, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { BAD_MESSAGEPACK, delay, jsonLines, shuttle } from '../service/shuttle.ts';
import { openPage } from './browser.ts';
import { expectRoundTrip, ownTopics } from './on-kafka.ts';

const asJson = (event) => ({ value: JSON.stringify(event) });
const asMessagePack = (value) => ({ value, headers: { 'content-type': 'application/msgpack' } });

test.each(['json', 'msgpack'])('send reaches the service through Kafka as %s', (encoding) =>
  expectRoundTrip(built, encoding),
);

test('bad records become dead letters, with their bytes, and the good ones among them apply', async () => {
  const { prefix, serveArgs, produce, follow } = ownTopics();
  const { command, get } = await built.serve([...serveArgs, '--material-encoding', 'msgpack']);
  await command(shuttle());
  const [changes, deadLetters] = [await follow('conflicts'), await follow('dead-letters')];
  const bad = [
    [{ value: '{"type":' }, 'not valid JSON'],
    [{ value: null }, 'empty'],
    [{ value: pack(delay(1)) }, 'not valid UTF-8'],
    [{ value: '<delay/>', headers: { 'content-type': 'text/csv' } }, 'content-type'],
    [asJson(delay(1, { at: undefined })), 'at is missing'],
    [asJson(delay(1, { call: 'GN' })), 'GN'],
    [asMessagePack(pack(delay(1, { trip: undefined }))), 'trip is missing'],
    ...BAD_MESSAGEPACK.map((bytes) => [asMessagePack(bytes), 'not valid MessagePack']),
  ];
  const good = (index) => (index % 2 ? asJson(delay(10 + index)) : asMessagePack(pack(delay(10 + index))));

  await produce(
    'train-events',
    bad.flatMap(([record], index) => [record, good(index)]),
  );

  expect(await deadLetters(bad.length)).toMatchObject(
    bad.map(([{ value }, cause], index) => ({
      seq: index + 1,
      origin: { topic: `${prefix}.train-events`, partition: 0, offset: 2 * index },
      reason: expect.stringContaining(cause),
      original: Buffer.from(value ?? '').toString('base64'),
    })),
  );
  const shortfalls = (await changes(bad.length)).map(({ conflict }) => conflict.shortfall);
  expect(shortfalls).toEqual(bad.map((_, index) => 360 + 60 * index));

  await produce('material-events', [{ value: pack(delay(0)) }]);
  expect((await changes(bad.length + 1)).at(-1)).toMatchObject({ change: 'closed' });
  expect(await get('/metrics')).toContain(`\nomloop_dead_letters_total ${bad.length}\n`);
});

test('kill -9 in mid-flow, again and again, drops no change and repeats none', async () => {
  const { serveArgs, produce, follow } = ownTopics();
  const EACH = 3000;
  let service = await built.serve(serveArgs);
  await service.command(shuttle());
  const changes = await follow('conflicts');

  for (let round = 0; round < 3; round++) {
    const reports = Array.from({ length: EACH }, (_, index) =>
      delay(0, { delay: 600 + round * EACH + index }),
    );
    await produce('train-events', reports.map(asJson));
    await changes(round * EACH + 1);
    await service.stop('SIGKILL');
    service = await built.serve(serveArgs);
  }

  const seen = (await changes(3 * EACH)).map(({ seq, conflict }) => [seq, conflict.shortfall]);
  expect(seen).toEqual(Array.from({ length: 3 * EACH }, (_, index) => [index + 1, 360 + index]));
});

test('what is sent by URL shows on the page, where markup stays text', async () => {
  const { url } = await built.serve(['serve', '--data', scratchFolder(), '--clock', 'events']);
  const { page, shows, explains, errors } = await openPage(url);
  await shows('No data: no trips are known, so nothing is checked.');
  const name = '<script>document.title = "ran"</script><img src="x">';
  const file = scratchFile('day.jsonl', jsonLines([...shuttle(), { ...shuttle()[0], name }, delay(10)]));

  expect(await built.run(['send', '--url', url, file])).toMatchObject({ code: 0, stderr: '' });

  await explains(name);
  expect(await page.locator('main script, main img').count()).toBe(0);
  expect([await page.title(), errors]).toEqual([expect.stringContaining('Omloop'), []]);
});
