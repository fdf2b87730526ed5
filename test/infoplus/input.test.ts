import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodeEvents } from '../../pipelines/decode.ts';
import { readEventFile } from '../../pipelines/event-files.ts';
import { MAX_MESSAGE_BYTES } from '../../pipelines/infoplus/xml.ts';
import { fromSource } from '../cli/command.ts';
import { scratchFile } from '../scratch.ts';
import { dvs, part, rit, stop } from './messages.ts';

const departure = dvs(500, '07:00', 'AMF', '08:20', { units: ['4011'] });
const huge = `<a>${' '.repeat(MAX_MESSAGE_BYTES)}</a>`;

async function read(content, name = 'message') {
  const found = { trips: [], faults: [] };
  for await (const { arrivals, faults } of readEventFile(scratchFile(name, content))) {
    found.trips.push(...arrivals.map(({ event }) => event.trip));
    found.faults.push(...faults.map(({ reason }) => reason));
  }
  return found;
}

test.each([
  ['plain', departure],
  ['zipped', gzipSync(departure)],
  ['after a byte-order mark and a blank line', `\uFEFF\r\n${departure}`],
  ['in UTF-16', Buffer.from(`\uFEFF${departure}`, 'utf16le')],
  ['with prefixes', departure.replace(/<(\/?)(?=[A-Z])/g, '<$1ns2:')],
])('a file is read %s', async (_, content) => {
  expect(await read(content)).toEqual({ trips: ['500'], faults: [] });
});

test('an empty file is a fault, unless it may be a list of no events', async () => {
  expect((await read('', 'rit.xml')).faults).toEqual(['the file is empty']);
  expect((await read(gzipSync(''), 'rit.xml.gz')).faults).toEqual(['the file is empty']);
  expect((await read('', 'events.jsonl')).faults).toEqual([]);
});

test('a bad message among many costs only itself', async () => {
  const many = departure.repeat(500);
  const { trips, faults } = await read(gzipSync(many + departure.replace('</Trein>', '') + many));
  expect(trips).toHaveLength(1000);
  expect(faults).toEqual([expect.stringContaining('message 501: not valid XML')]);
});

test.each([
  ['DOCTYPE', '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'],
  ['undefined entity', departure.replace('AMF', '&station;')],
  ['32 levels', '<a>'.repeat(40)],
  ['200000 elements', `<a>${'<b/>'.repeat(200_000)}</a>`],
  ['8 MiB', huge],
  ['8 MiB at most, also unzipped', gzipSync(huge)],
  ['not valid gzip', gzipSync(departure).subarray(0, 60)],
  ['not valid XML', departure.slice(0, 300)],
  ['holds no InfoPlus', '<html></html>'],
  ['Trein has no TreinNummer', departure.replace('500', '')],
  ['has no TimeStamp', departure.replace('TimeStamp', 'Stamp')],
  ['planned must be an ISO 8601 time', departure.replace('08:20:00Z', '08:20:00')],
  ['UTF-8', Buffer.from(departure.replace('AMF', 'KÖLN'), 'latin1')],
])('refused: %s', async (reason, content) => {
  expect(() => decodeEvents(Buffer.from(content), 'infoplus')).toThrow(reason);
  expect(await read(content)).toEqual({ trips: [], faults: [expect.stringContaining(reason)] });
});

test('check reads zipped messages from standard input', async () => {
  const journey = (number) =>
    rit(number, '06:00', part(number, stop('UT', '', '08:00', ['4011']), stop('ZL', '09:00', '')));
  const input = Buffer.concat([gzipSync(journey(500)), gzipSync(journey(600))]);
  const { code, stdout, stderr } = await fromSource.run(['check', '--json', '-'], input);
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(JSON.parse(stdout).conflicts).toMatchObject([{ kind: 'double-booking' }]);
}, 60_000);
