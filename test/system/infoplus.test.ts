import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { built } from '../cli/command.ts';
import { dvs, part, rit, stop } from '../infoplus/messages.ts';
import { ownTopics } from './on-kafka.ts';

const journey = (number, from, departure, to, arrival) =>
  rit(number, '06:00', part(number, stop(from, '', departure, ['4011']), stop(to, arrival, '')));
const late = (stamp, time) => dvs(500, stamp, 'UT', `08:00>${time}`, { units: ['4011'] });

test('InfoPlus comes by Kafka, plain and zipped, by send and over HTTP', async () => {
  const { prefix, flags, serveArgs, produce, follow } = ownTopics();
  const { url } = await built.serve([
    ...serveArgs,
    '--material-encoding',
    'xml',
    '--infoplus-topics',
    `${prefix}.rit`,
  ]);
  const [changes, deadLetters] = [await follow('conflicts'), await follow('dead-letters')];
  const shortfall = async (count) => (await changes(count)).at(-1).conflict.shortfall;

  await produce('rit', [
    { value: journey(500, 'UT', '08:00', 'ZL', '09:00') },
    { value: '<PutReisInformatieBoodschapIn>' },
    { value: gzipSync(journey(501, 'ZL', '09:10', 'UT', '10:10')) },
  ]);
  expect(await deadLetters(1)).toMatchObject([
    { origin: { topic: `${prefix}.rit`, offset: 1 }, reason: expect.stringContaining('not valid XML') },
  ]);

  await produce('train-events', [
    { value: late('07:01', '08:10'), headers: { 'content-type': 'application/xml' } },
  ]);
  expect(await shortfall(1)).toBe(180);
  await produce('material-events', [{ value: gzipSync(late('07:02', '08:11')) }]);
  expect(await shortfall(2)).toBe(240);
  expect(await built.run(['send', ...flags, '-'], gzipSync(late('07:03', '08:12')))).toMatchObject({
    code: 0,
  });
  expect(await shortfall(3)).toBe(300);
  const request = { method: 'POST', headers: { 'content-type': 'text/xml' }, body: late('07:04', '08:13') };
  expect((await fetch(`${url}/api/events`, request)).status).toBe(202);
  expect(await shortfall(4)).toBe(360);
});
