import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { feedFiles, MONDAY, writeFolder } from '../gtfs/small-feed.ts';
import { encodeSnapshot, at as stampAt } from '../gtfs/snapshots.ts';
import { scratchFile } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { running } from '../service/running.ts';
import { at, DATE, delay, shuttle } from '../service/shuttle.ts';
import { archiveAt, caughtUp, everyRecord, outletOf } from './served.ts';

const archiving = (flags = {}) => running({ archiveEvery: 0.1, ...flags });

function journalOf({ data }) {
  const store = new Sqlite(join(data, 'omloop.db'), { readonly: true });
  onTestFinished(() => void store.close());
  return (table = 'journal') =>
    store.prepare(`SELECT batch FROM omloop_${table} ORDER BY batch`).pluck().all();
}

const later = (day: string) => ({ type: 'unit.set', at: `${day}T09:00:00+01:00`, unit: '9548' });

test('each input, event, decision and change is archived once, with its source and site', async () => {
  const service = await archiving({ site: 'utrecht' });
  const { messages } = await service.listen();
  const commands = [
    shuttle(),
    [delay(10, { source: 'dispatch' })],
    [{ type: 'duty.assigned', at: at('07:56'), duty: 'A1', date: DATE, unit: '9548' }],
    [delay(0, { at: at('07:57') }), delay(5, { call: 'NOWHERE\0' })],
  ];
  for (const events of commands) await service.command(events);
  await caughtUp(service);

  const archive = await archiveAt(join(service.data, 'omloop-archive'));
  const [inputs, events, decisions, changes] = await Promise.all(
    (['input', 'event', 'decision', 'change'] as const).map((kind) => everyRecord(archive, kind)),
  );
  expect(inputs.map(({ raw }) => String(raw))).toEqual(commands.map((each) => JSON.stringify(each)));
  expect(inputs[1]).toMatchObject({ source: 'http', type: 'application/json', origin: events[7].origin });
  expect(events.slice(0, 7).map(({ body }) => JSON.parse(body))).toEqual(shuttle());
  expect(events.slice(7)).toMatchObject([
    {
      source: 'dispatch',
      status: 'applied',
      trips: ['3020'],
      seconds: 600,
      time: Date.parse(at('07:55')) / 1000,
    },
    { source: 'http', status: 'applied', seconds: 0 },
    { status: 'rejected', reason: expect.stringContaining('NOWHERE') },
  ]);
  expect(decisions).toMatchObject([{ type: 'duty.assigned', units: ['9547', '9548'] }]);
  expect(changes.map(({ body }) => JSON.parse(body))).toEqual(
    messages.filter(({ change }) => change).map(({ type: _, ...change }) => change),
  );
  expect([changes[0], changes.at(-1)]).toMatchObject([
    { type: 'late-turnaround', status: 'opened', station: 'ASD', unitType: 'ICM4' },
    { status: 'resolved', seconds: 120 },
  ]);
  for (const each of [...inputs, ...events, ...decisions, ...changes])
    expect(each).toMatchObject({ site: 'utrecht', day: DATE });
  expect(journalOf(service)('unarchived')).toEqual([]);
});

test('a GTFS-Realtime snapshot is archived as it came, beside the events that it gave', async () => {
  const stopTimeUpdate = [{ stopSequence: 20, arrival: { delay: 600 } }];
  const body = encodeSnapshot([{ tripUpdate: { trip: { tripId: '3020' }, stopTimeUpdate } }], {
    timestamp: stampAt('08:05'),
  });
  const feed = createServer((_, response) => response.end(body)).listen(0, '127.0.0.1');
  await once(feed, 'listening');
  onTestFinished(() => void feed.close().closeAllConnections());
  const service = await archiving({
    plan: writeFolder(feedFiles(['3020 block=A1: A 08:00, C 08:27', '3023 block=A1: C 08:37, A 09:04'])),
    realtime: [`http://127.0.0.1:${feed.address().port}/updates.pb?key=secret`],
    realtimeInterval: 600,
  });
  await eventually(async () => expect(await service.conflicts()).toHaveLength(1));
  await caughtUp(service);

  const archive = await archiveAt(join(service.data, 'omloop-archive'));
  const [inputs, events] = [await everyRecord(archive, 'input'), await everyRecord(archive, 'event')];
  expect(inputs).toMatchObject([{ day: MONDAY, type: 'application/x-protobuf', raw: Buffer.from(body) }]);
  expect(events.filter(({ source }) => source === inputs[0].source)).toMatchObject([{ trips: ['3020'] }]);
  expect(events.filter(({ type }) => type === 'trip.set')[0].source).toBe('gtfs');
  expect(JSON.stringify([inputs, events])).not.toContain('secret');
});

test('an archive that is down shows in status, and the journal outlives its retention until it is back', async () => {
  const place = scratchFile('archive', 'in the way');
  const service = await archiving({ archive: place, retention: 3600 });
  const journal = journalOf(service);
  for (const events of [shuttle(), delay(10), later('2027-01-05')]) await service.command(events);
  await eventually(async () => expect((await outletOf(service)).error).toContain(place));
  expect(await service.get('/health/ready')).toMatchObject({
    ready: true,
    outlets: [{ lag: journal().length }],
  });
  expect(journal()).toContain(2);

  rmSync(place);
  await caughtUp(service);
  await service.command(later('2027-01-06'));
  await caughtUp(service);

  expect(journal()).not.toContain(2);
  expect(await everyRecord(await archiveAt(place), 'event')).toHaveLength(10);
  expect(service.logged.map((line) => JSON.parse(line).msg).filter((text) => /archive/.test(text))).toEqual([
    'the archive fails',
    'the archive works again',
  ]);
});

test('--archive-days keeps so many days before today, each with a snapshot to replay from', async () => {
  const service = await archiving({ archiveDays: 1 });
  const archive = await archiveAt(join(service.data, 'omloop-archive'));
  for (const events of [shuttle(), later('2027-01-05'), later('2027-01-06')]) await service.command(events);

  await eventually(async () => {
    expect(await archive.days()).toEqual(['2027-01-05', '2027-01-06']);
    expect((await everyRecord(archive, 'snapshot')).at(-1)).toMatchObject({ day: '2027-01-06' });
  });
});

test('with --archive off nothing is written or held', async () => {
  const service = await archiving({ archive: 'off', retention: 3600 });
  const journal = journalOf(service);
  for (const events of [shuttle(), later('2027-01-05')]) await service.command(events);

  await eventually(() => expect(journal()).not.toContain(2));
  expect([await outletOf(service), journal('unarchived')]).toEqual([undefined, []]);
  expect(existsSync(join(service.data, 'omloop-archive'))).toBe(false);
});
