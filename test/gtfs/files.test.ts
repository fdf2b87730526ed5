import { describe, expect, test } from 'vitest';
import { Refusal } from '../../domain/refusal.ts';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { type Files, feedFiles, MONDAY, readDay, writeFolder, writeZip, zipOf } from './small-feed.ts';

const clean = feedFiles(['T1 block=1: A 08:00, B1 08:10-08:12, C 08:20', 'T2 block=1: C 08:30, A 08:50']);

const rewritten = (change: (text: string) => string): Files =>
  Object.fromEntries(Object.entries(clean).map(([name, text]) => [name, change(String(text))]));
const edited = (name: string, old: string, replacement: string): Files => ({
  ...clean,
  [name]: String(clean[name]).replace(old, replacement),
});
const inFolder = (folder: string): Files =>
  Object.fromEntries(Object.entries(clean).map(([name, text]) => [`${folder}/${name}`, text]));
const quoted = (text: string) => text.replace(/[^,\n]+/g, '"$&"');

describe('gives the same events as a clean folder', () => {
  test.each<[string, Files]>([
    ['a zip', clean],
    ['a folder inside the zip', inFolder('export/2027')],
    ['a zip made on a Mac', { ...inFolder('__MACOSX/feed'), ...inFolder('feed'), 'feed/._trips.txt': '\0' }],
    ['a byte-order mark before quotes', rewritten((text) => `\uFEFF${quoted(text)}`)],
    ['CRLF', rewritten((text) => quoted(text).replaceAll('\n', '\r\n'))],
    ['mixed line ends', rewritten((text) => text.replace('\n', '\r\n'))],
    ['padded values', rewritten((text) => text.replaceAll(',', '  , '))],
    ['padded quotes', rewritten((text) => quoted(text).replaceAll(',', ' , '))],
    ['semicolons', rewritten((text) => text.replaceAll(',', ';'))],
    ['blank and empty rows', rewritten((text) => text.replaceAll('\n', '\n\n,,\n'))],
    ['no last line end', rewritten((text) => text.trimEnd())],
    ['rows without their last commas', rewritten((text) => text.replace(/,+$/gm, ''))],
    ['times without a zero or seconds', rewritten((text) => text.replace(/0(8:\d\d):00/g, '$1'))],
    ['undoubled quotes', edited('stops.txt', 'Aston,', '"" Aston "",')],
    [
      'stop times in any order',
      rewritten((text) => {
        const [header, ...rows] = text.split('\n');
        return text.includes('stop_sequence') ? [header, ...rows.reverse()].join('\n') : text;
      }),
    ],
  ])('%s', async (_, files) => {
    const day = await readDay(writeZip(zipOf(files)));
    expect(day.faults).toEqual([]);
    expect(day.events).toEqual((await readDay(clean)).events);
  });
});

test('a quoted value may hold commas and line ends, and later lines keep their numbers', async () => {
  const day = await readDay({
    ...clean,
    'stops.txt': 'stop_id,stop_name,stop_lat,stop_lon\nA,"Aston,\n""Low""",52,5\nB1,B,52.1,5\nC,C,north,5\n',
  });
  expect(day.all('station.set')[0].name).toBe('Aston, "Low"');
  expect(day.faults).toEqual(['stops.txt line 5: stop_lat must be a number from -90 to 90 (found "north")']);
  expect(Object.keys(day.trips)).toEqual(['T1', 'T2']);
});

test('rows and letters survive the edges of chunks, and progress reaches its total', async () => {
  const trips = Array.from({ length: 4000 }, (_, n) => `${'é'.repeat(20)}${n}: A 08:00, C 08:20`);
  const progress: number[] = [];
  const onProgress = (done: number, total: number) => progress.push(done / total);
  const day = await readDay(writeZip(zipOf(feedFiles(trips))), MONDAY, { onProgress });
  expect(day.faults).toEqual([]);
  expect(day.all('trip.set')).toHaveLength(4000);
  expect(progress.at(-1)).toBe(1);
});

test.each<[string, Files, string]>([
  [
    'a bad time',
    edited('stop_times.txt', '08:12:00', '8h12'),
    'stop_times.txt line 3: departure_time must be',
  ],
  [
    'an unknown stop',
    edited('stop_times.txt', 'B1', 'X'),
    'stop_times.txt line 3: stop_id must be in stops.txt',
  ],
  [
    'time running back',
    edited('stop_times.txt', '08:12', '08:05'),
    'line 3: time runs back from 08:10:00 to 08:05',
  ],
  ['a repeated sequence', edited('stop_times.txt', 'B1,20', 'B1,10'), 'line 3: stop_sequence 10 comes twice'],
  [
    'an untimed end',
    edited('stop_times.txt', '08:20:00,08:20:00', ','),
    'line 4: the first and last stop need',
  ],
  [
    'an unknown route',
    edited('trips.txt', 'T1,R', 'T1,X'),
    'trips.txt line 2: route_id must be in routes.txt',
  ],
  [
    'an unquoted comma',
    edited('trips.txt', 'daily,1,', 'daily,1,a,b'),
    'trips.txt line 2: has 6 values for 5',
  ],
  [
    'a single call',
    feedFiles(['T1: A 08:00', 'T2: C 08:30, A 08:50']),
    'trips.txt line 2: a trip needs 2 to',
  ],
])('%s costs one trip, with its file, line and cause', async (_, files, fault) => {
  const day = await readDay(files);
  expect(day.faults).toEqual([expect.stringContaining(fault)]);
  expect(Object.keys(day.trips)).toEqual(['T2']);
});

test('names that are not UTF-8 are reported', async () => {
  const stops = Buffer.from(String(clean['stops.txt']).replace('Aston', 'Liège'), 'latin1');
  const day = await readDay({ ...clean, 'stops.txt': stops });
  expect(day.faults).toEqual([expect.stringContaining('stops.txt line 2: the file is not UTF-8')]);
});

describe('refuses', () => {
  /** A zip whose directory gives every file this unzipped size. */
  function declaring(bytes: number) {
    const zip = zipOf(clean);
    for (let at = zip.indexOf('PK\x01\x02'); at >= 0; at = zip.indexOf('PK\x01\x02', at + 1)) {
      zip.writeUInt32LE(bytes, at + 24);
    }
    return writeZip(zip);
  }

  test.each<[string, () => string]>([
    ['no such file', () => `${writeFolder({})}/absent.zip`],
    ['cannot be read as a GTFS zip', () => writeZip(Buffer.from('<html>Not found</html>'))],
    ['agency.txt cannot be read', () => writeZip(zipOf(clean).fill(0xff, 40, 50))],
    ['is over 8 GB when unzipped', () => declaring(4e9)],
    ['holds more than its stated 10 bytes', () => declaring(10)],
    ['holds several feeds (a, b)', () => writeZip(zipOf({ ...inFolder('a'), ...inFolder('b') }))],
    ['unpack rail.zip', () => writeZip(zipOf({ 'rail.zip': zipOf(clean) }))],
    ['stops.txt is missing', () => writeFolder({ ...clean, 'stops.txt': undefined })],
    ['trips.txt is empty', () => writeFolder({ ...clean, 'trips.txt': '' })],
    ['trips.txt has no column service_id', () => writeFolder(edited('trips.txt', 'service_id', 'service'))],
    ['stops.txt line 2: a quote is never closed', () => writeFolder(edited('stops.txt', 'Aston', '"Aston'))],
    ['a line is over', () => writeFolder({ ...clean, 'stops.txt': 'x'.repeat(2_000_000) })],
    ['as UTF-8', () => writeFolder({ ...clean, 'stops.txt': Buffer.from('\uFEFFstop_id\n', 'utf16le') })],
    ['agency_timezone must be a zone', () => writeFolder(edited('agency.txt', 'Amsterdam', 'Utrecht'))],
    ['gives a day of service', () => writeFolder({ ...clean, 'calendar.txt': undefined })],
  ])('%s', async (cause, feed) => {
    const path = feed();
    const error = await readDay(path).catch((error) => error);
    expect(error).toBeInstanceOf(Refusal);
    expect(error.message).toContain(`${path}: `);
    expect(error.message).toContain(cause);
  });

  test('a date that does not exist', async () => {
    const plan = await openGtfs(writeFolder(clean));
    await expect(plan.day('2027-02-30')).rejects.toThrow(Refusal);
  });
});
