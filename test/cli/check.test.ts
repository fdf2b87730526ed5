import { gzipSync } from 'node:zlib';
import { pack } from 'msgpackr';
import { expect, test } from 'vitest';
import { feedFiles, writeZip, zipOf } from '../gtfs/small-feed.ts';
import { encodeSnapshot, at as seconds } from '../gtfs/snapshots.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { at, BAD_MESSAGEPACK, DATE, delay, jsonLines, shuttle } from '../service/shuttle.ts';
import { fromSource } from './command.ts';

const LATE = jsonLines([...shuttle(), delay(10)]);

const check = (args, input?) => fromSource.run(['check', ...args], input);
const planZip = () =>
  writeZip(zipOf(feedFiles(['3020 block=A1: A 08:00, C 08:27', '3023 block=A1: C 08:37, A 09:04'])));

test('a conflict is exit 1, and a row that explains it', async () => {
  const { code, stdout, stderr } = await check(['-'], LATE.replace('Amsterdam ', 'Amsterdam\\u001b'));

  expect([code, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(
    /^08:37 +major +late-turnaround +delay 3020 +Unit 9547 reaches Amsterdam Centraal .* 6 min short\.$/m,
  );
  expect(stdout).toContain(`1 conflict at ${at('07:55')}. 8 events applied, 0 rejected, 0 waiting.`);
  expect(stdout).toContain('Not checked');
});

test('no conflict is exit 0, as when --at is after it', async () => {
  const { code, stdout } = await check(['--json', '--at', at('09:00'), '-'], LATE);

  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    now: at('09:00'),
    conflicts: [],
    unchecked: expect.any(Array),
    input: { applied: 8, rejected: 0, waiting: 0 },
  });
});

test('files count alike with a byte-order mark, CRLF, UTF-16 or no last newline', async () => {
  const saved = [
    (text) => `\uFEFF${text}`,
    (text) => `\r\n${text.replaceAll('\n', '\r\n')}\r\n`,
    (text) => text.replaceAll('\n', '\r'),
    (text) => text.trim(),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ];
  const part = (index) =>
    jsonLines(
      [...shuttle(), delay(10)].map((event) =>
        JSON.parse(JSON.stringify(event).replace(/"(302\d|9547|A1)"/g, `"$1-ü${index}"`)),
      ),
    );

  const [clean, asSaved] = await Promise.all([
    check(['--json', '-'], saved.map((_, index) => part(index)).join('')),
    check(['--json', ...saved.map((save, index) => scratchFile('day.jsonl', save(part(index))))]),
  ]);

  expect(JSON.parse(clean.stdout).conflicts).toHaveLength(saved.length);
  expect(asSaved).toEqual(clean);
});

test('bad lines are named with their file and line, and the rest is still checked', async () => {
  const bad = [delay(0, { delay: 'late' }), delay(1, { call: 'GN' }), delay(1, { trip: '9' })];
  const file = scratchFile('day.jsonl', `${LATE}{"type":\n${jsonLines(bad)}`);

  const { code, stdout, stderr } = await check(['--json', file, '-'], '\n42\n');

  expect(code).toBe(2);
  expect(stderr.replaceAll(file, 'FILE').trim().split('\n')).toEqual([
    expect.stringMatching(/^FILE:9: not valid JSON/),
    expect.stringMatching(/^FILE:10: trip.delayed: delay .*"late"/),
    expect.stringMatching(/^FILE:11: trip.delayed: .*GN/),
    'standard input:2: an event must be an object, not 42',
    'FILE:12: still waiting: trip 9 of 2027-01-04 is not known',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    conflicts: [{ shortfall: 360 }],
    input: { applied: 8, rejected: 4, waiting: 1 },
  });
});

test('a file of another kind is named with what it is', async () => {
  const causes = [
    ['nowhere.jsonl', 'there is no such file'],
    [scratchFolder(), 'this is a folder'],
    [planZip(), 'this is a zip file'],
    [scratchFile('day.gz', gzipSync(LATE).subarray(0, 12)), 'not valid gzip'],
    [scratchFile('day.json', JSON.stringify(shuttle(), null, 2)), 'this is indented JSON'],
    [scratchFile('latin.jsonl', Buffer.from(jsonLines([delay(1, { source: 'é' })]), 'latin1')), 'not UTF-8'],
    ...[pack(delay(1)), ...BAD_MESSAGEPACK].map((bytes) => [scratchFile('day.msgpack', bytes), 'not UTF-8']),
  ];

  const { code, stderr } = await check(causes.map(([file]) => file));

  expect(code).toBe(2);
  const lines = stderr.split('\n');
  for (const [file, cause] of causes) expect(lines.find((line) => line.startsWith(file))).toContain(cause);
});

test('a capture applies to a plan', async () => {
  const tripUpdate = {
    trip: { tripId: '3020' },
    stopTimeUpdate: [{ stopSequence: 20, arrival: { delay: 600 } }],
  };
  const capture = scratchFile(
    'updates.pb',
    encodeSnapshot([{ tripUpdate }], { timestamp: seconds('08:05') }),
  );

  const { code, stdout } = await check(['--json', '--plan', planZip(), '--date', DATE, capture]);

  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    now: at('08:05'),
    conflicts: [{ station: 'C', shortfall: 180 }],
  });
});

test('a check that cannot start is exit 2, with the cause and no report', async () => {
  const refused = async (args, cause) =>
    expect(await check(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });

  await Promise.all([
    refused([], /^omloop: name a file of events/),
    refused(['--at', '08:00', '-'], /^omloop: --at /),
    refused(['--plan', planZip()], /--date .* 2027-01-01 to 2027-12-31\n$/),
    refused(['--plan', planZip(), '--date', '2030-01-01'], /has no trips .* on 2030-01-01/),
    refused(['--jsno'], /unknown option '--jsno'/),
  ]);
});
