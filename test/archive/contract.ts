// What every back end of the archive must do.

import { expect, onTestFinished, test } from 'vitest';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { joined, MAX_RAW_BYTES, RECORD_KINDS } from '../../pipelines/archive/record.ts';
import { Recorder } from '../../pipelines/archive/records.ts';
import { batches, DAY, keysOf, NOON, readAll, record } from './records.ts';

type Opener = () => Promise<Archive>;

const hex = (bytes?: Uint8Array) => bytes && Buffer.from(bytes).toString('hex');

/** `open` is called once in each test. What it gives opens one and the same fresh archive each time. */
export function archiveContract(open: () => Opener | Promise<Opener>) {
  async function fresh() {
    const opener = await open();
    const another = async () => {
      const archive = await opener();
      onTestFinished(() => archive.close());
      return archive;
    };
    return { archive: await another(), another, opener };
  }

  test('a new archive is empty', async () => {
    const { archive } = await fresh();
    await archive.write([]);
    await archive.dropBefore(DAY);
    expect(await archive.days()).toEqual([]);
    expect(await readAll(archive)).toEqual([]);
  });

  test('every field comes back as it was written, after the writer has closed', async () => {
    const { archive, opener } = await fresh();
    const full = record(2 ** 40, 70_000, {
      time: 1_799_064_000.123,
      site: 'Zürich',
      source: 'omloop.events',
      origin: '{"partition":3}',
      type: 'late-turnaround',
      status: 'opened',
      reason: `it's "late"; -- $1 ?`,
      trips: ['3023', '3020', '3023'],
      units: ['4201'],
      conflict: 'c/1',
      severity: 'critical',
      line: '',
      station: 'Gare de l’Est 🚆',
      unitType: 'ICM4',
      cause: 'delay',
      seconds: -12.5,
      body: '{"a":"\\u0000"}',
      raw: Uint8Array.of(0, 255, 128, 39),
      more: true,
    });
    const written = [record(1), record(2, 0, { seconds: 0, raw: new Uint8Array() }), full];
    const writer = await opener();
    await writer.write(written);
    await writer.close();

    const plain = (records: typeof written) => records.map((each) => ({ ...each, raw: hex(each.raw) }));
    expect(plain(await readAll(archive))).toEqual(plain(written));
    expect(await readAll(archive, { brief: true })).toEqual(
      written.map(({ body: _, raw: __, ...rest }) => rest),
    );
  });

  test('days and kinds are kept apart', async () => {
    const { archive } = await fresh();
    const days = ['2027-01-05', '2026-12-31', DAY];
    await archive.write(days.flatMap((day) => RECORD_KINDS.map((kind, at) => record(1, at, { day, kind }))));

    expect(await archive.days()).toEqual(days.toSorted());
    for (const [at, kind] of RECORD_KINDS.entries())
      expect(await readAll(archive, { kind })).toEqual([record(1, at, { kind })]);
    expect(await readAll(archive, { day: '2027-01-03' })).toEqual([]);
  });

  test('records come in order of stream, batch and index, in several pages', async () => {
    const { archive } = await fresh();
    const a = [...batches(9, 11, 2500), record(1000), record(5_000_000)];
    const b = batches(1, 120, 11, { stream: 'b' });
    await archive.write([...b.slice(0, 500), ...a.slice(0, 3001)]);
    await archive.write([...a.slice(3001), ...b.slice(500)]);

    const pages = await Array.fromAsync(archive.read({ day: DAY, kind: 'event' }));
    expect(keysOf(pages.flat())).toEqual(keysOf([...a, ...b]));
    expect(pages.length).toBeGreaterThan(1);
  });

  test('a selection takes the records that meet all of it', async () => {
    const { archive } = await fresh();
    await archive.write([
      record(1, 0, { trips: ['30'], units: ['4201', '4202'] }),
      record(2, 0, { trips: ['3020', '30'], conflict: "o'clock" }),
      record(2, 1, { trips: ['3020'], units: ['4202'] }),
      record(3),
      record(2, 0, { stream: 'b', trips: ['30'] }),
    ]);
    const found = async (selection: object) => keysOf(await readAll(archive, selection));

    expect(await found({ stream: 'b' })).toEqual(['b/2/0']);
    expect(await found({ stream: 'c' })).toEqual([]);
    expect(await found({ fromBatch: 2, toBatch: 2 })).toEqual(['a/2/0', 'a/2/1', 'b/2/0']);
    expect(await found({ fromBatch: 3 })).toEqual(['a/3/0']);
    expect(await found({ toBatch: 0 })).toEqual([]);
    expect(await found({ trip: '30' })).toEqual(['a/1/0', 'a/2/0', 'b/2/0']);
    expect(await found({ trip: '30', unit: '4202', brief: true })).toEqual(['a/1/0']);
    expect(await found({ conflict: "o'clock" })).toEqual(['a/2/0']);
    expect(await found({ trip: "' OR true --" })).toEqual([]);
  });

  test('what is written again is kept once, wherever the writes begin and end', async () => {
    const { archive, another } = await fresh();
    const all = batches(1, 20, 5);
    await archive.write(all.slice(0, 32));
    await archive.write(all.slice(0, 32));
    await archive.write(all.slice(10, 61));
    await (await another()).write(all.slice(0, 7));
    await archive.write(all);
    expect(await readAll(archive)).toEqual(all);
  });

  test('two writers at once keep each record once, and a reader never sees one twice', async () => {
    const { archive, another } = await fresh();
    const all = batches(1, 60, 10);
    let writing = 2;
    const writers = [45, 70].map(async (size) => {
      const writer = await another();
      for (let at = 0; at < all.length; at += size) await writer.write(all.slice(at, at + size));
    });
    for (const writer of writers) void writer.catch(() => {}).then(() => writing--);
    while (writing > 0) {
      const seen = keysOf(await readAll(archive));
      expect(new Set(seen).size).toBe(seen.length);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    await Promise.all(writers);
    expect(await readAll(archive)).toEqual(all);
  });

  test('a clock that steps back over midnight loses nothing', async () => {
    const { archive } = await fresh();
    const next = '2027-01-05';
    for (const each of [record(1), record(2, 0, { day: next }), record(3), record(4, 0, { day: next })])
      await archive.write([each]);
    expect(keysOf(await readAll(archive))).toEqual(['a/1/0', 'a/3/0']);
    expect(keysOf(await readAll(archive, { day: next }))).toEqual(['a/2/0', 'a/4/0']);
  });

  test('an input of many megabytes is cut, and joined again', async () => {
    const { archive } = await fresh();
    const bytes = Buffer.alloc(40 * MAX_RAW_BYTES + 17, 'seven!!');
    const recorder = new Recorder(1, { stream: 'a', site: 'main', offset: 0 });
    recorder.addBytes('input', NOON, bytes, { source: 'feed' });
    recorder.addBytes('input', NOON, Buffer.from('next'));
    await archive.write(recorder.records);

    const [big, next] = (await Array.fromAsync(joined(archive.read({ day: DAY, kind: 'input' })))).flat();
    expect(big.source).toBe('feed');
    expect(bytes.equals(big.raw as Uint8Array)).toBe(true);
    expect(hex(next.raw)).toBe(hex(Buffer.from('next')));
  });

  test('text that is not Unicode, or holds NUL, is archived and found', async () => {
    const { archive } = await fresh();
    const odd = ['nul\0byte', 'lone\ud800', 'x'.repeat(70_000)];
    const body = (text: string) => JSON.stringify({ text });
    await archive.write(
      odd.map((text, at) => record(1, at, { trips: [text], station: text, reason: text, body: body(text) })),
    );

    expect((await readAll(archive)).map((each) => each.body)).toEqual(odd.map(body));
    expect(keysOf(await readAll(archive, { trip: odd[0] }))).toEqual(['a/1/0']);
    expect(await readAll(archive, { trip: 'nul' })).toEqual([]);
  });

  test('a reader may stop early, and read beside another', async () => {
    const { archive } = await fresh();
    await archive.write([...batches(1, 3, 2500), record(3, 2500, { kind: 'change' })]);
    for await (const page of archive.read({ day: DAY, kind: 'event' })) {
      expect(await readAll(archive, { kind: 'change' })).toHaveLength(1);
      if (page.length > 0) break;
    }
    expect(await readAll(archive)).toHaveLength(7500);
  });

  test('days before one are dropped, and no others', async () => {
    const { archive, another } = await fresh();
    const days = ['2026-12-31', '2027-01-03', DAY, '2027-01-05'];
    await archive.write(
      days.flatMap((day, at) => [record(at, 0, { day }), record(at, 1, { day, kind: 'input' })]),
    );
    await archive.dropBefore(DAY);
    await archive.dropBefore(DAY);

    const reader = await another();
    expect(await reader.days()).toEqual([DAY, '2027-01-05']);
    expect(await readAll(reader, { day: '2027-01-03', kind: 'input' })).toEqual([]);
    expect(await readAll(reader)).toEqual([record(2)]);
  });
}
