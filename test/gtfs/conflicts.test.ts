import { expect, test } from 'vitest';
import { type Files, feedFiles, MONDAY, readDay } from './small-feed.ts';
import { at, encodeSnapshot } from './snapshots.ts';
import { engineWith } from './with-engine.ts';

const OUT = 'T1 block=1: A 08:00, B 08:10, C 08:20';
const BACK = 'T2 block=1: C 08:30, A 08:50';

async function railway(trips: string[], files?: Files) {
  const engine = engineWith(MONDAY, await readDay(feedFiles(trips, files)));
  return {
    ...engine,
    after(clock: string, ...updates: object[]) {
      const entities = updates.map((tripUpdate) => ({ tripUpdate }));
      engine.read(encodeSnapshot(entities, { timestamp: at(clock) }));
      return engine.conflicts();
    },
  };
}

const late = (minutes: number, tripId = 'T1') => ({
  trip: { tripId },
  delay: minutes * 60,
  vehicle: { id: '1' },
});

test('a delay breaks a turn until it leaves the feed, and one vehicle on two trips is no double booking', async () => {
  const day = await railway([OUT, BACK]);
  expect(day.after('08:05', late(10), late(0, 'T2'))).toEqual(['late-turnaround T1 T2']);
  expect(day.report().conflicts[0].shortfall).toBe(180);
  expect(day.after('08:06', late(0, 'T2'))).toEqual([]);
});

test('a cancellation ends when it leaves the feed', async () => {
  const day = await railway([OUT, BACK, 'T3 block=1: A 09:00, C 09:20']);
  const cancelled = { trip: { tripId: 'T2', scheduleRelationship: 'CANCELED' } };
  expect(day.after('08:05', cancelled)).toEqual(['location-break T1 T3']);
  expect(day.after('08:06')).toEqual([]);
});

test('a short turn strands the unit', async () => {
  const stopTimeUpdate = [{ stopId: 'C', scheduleRelationship: 'SKIPPED' }];
  const day = await railway([OUT, BACK]);
  expect(day.after('08:05', { trip: { tripId: 'T1' }, stopTimeUpdate })).toEqual(['location-break T1 T2']);
});

test('a late through train has no turn to miss', async () => {
  const day = await railway([OUT, 'T2 block=1: C 08:20, D 08:50']);
  expect(day.after('08:05', late(10))).toEqual([]);
});

test('an unlisted empty run absorbs a small delay, and not a large one', async () => {
  const day = await railway([OUT, 'T2 block=1: A 09:00, C 09:20']);
  expect(day.after('08:05', late(10))).toEqual([]);
  expect(day.after('08:06', late(30))).toEqual(['late-turnaround empty:T1 T2']);
});

test('a block that no train could work is a conflict', async () => {
  expect((await railway([OUT, 'T2 block=1: A 08:22, C 08:50'])).conflicts()).toEqual([
    'location-break T1 T2',
  ]);
  expect((await railway([OUT, 'T2 block=1: C 08:15, A 08:50'])).conflicts()).toEqual([
    'double-booking T1 T2',
  ]);
});

test('portions of one block that join and split are no conflict', async () => {
  const trips = [
    'P block=1: D 07:50, C 08:20',
    'Q block=1: E 08:05, C 08:22',
    'J block=1: C 08:26, B 08:36',
    'R block=1: B 08:40, A 08:50',
    'S block=1: B 08:42, E 09:00',
  ];
  const transfers = 'from_trip_id,to_trip_id,transfer_type\nP,J,4\nQ,J,4\nJ,R,4\nJ,S,5\n';
  expect((await railway(trips, { 'transfers.txt': transfers })).conflicts()).toEqual([]);
});

test('without blocks, the link rules are unchecked', async () => {
  const { unchecked } = (await railway(['T1: A 08:00, C 08:20'])).report();
  expect(unchecked.map(({ kind }) => kind)).toContain('late-turnaround');
});
