import { describe, expect, test } from 'vitest';
import { feedFiles, readDay } from './small-feed.ts';

function linked(trips: string[], ...links: string[]) {
  const rows = links.map((link) => link.replaceAll(' ', ','));
  const header = 'from_trip_id,to_trip_id,transfer_type';
  return readDay(feedFiles(trips, { 'transfers.txt': [header, ...rows].join('\n') }));
}

test("a trip without a block has a stand-in duty, whose id is never a block's", async () => {
  const day = await readDay(
    feedFiles([
      'T1: A 08:00, C 08:20',
      'T2 block=trip:T1: A 09:00, C 09:20',
      'T3 block=trip:T1: C 09:30, A 09:50',
    ]),
  );
  expect(day.duties).toEqual({ 'trip:T1~2': 'T1', 'trip:T1': 'T2 T3' });
  expect(day.all('duty.set').map((duty) => duty.standIn)).toEqual([true, undefined]);
});

test('blocks that only name through trains are no circulation', async () => {
  const day = await readDay(feedFiles(['T1 block=1: A 08:00, B 08:10', 'T2 block=1: B 08:10, C 08:20']));
  expect(day.all('duty.set').map((duty) => duty.standIn)).toEqual([true]);
});

test.each([
  ['goes on at once', 'A 08:00, C 08:20', 'C 08:20, D 08:50', true],
  ['goes on after a minute', 'A 08:00, C 08:20', 'C 08:21, E 08:50', true],
  ['goes on after a dwell that both trips show', 'A 08:00, C 08:20-08:32', 'C 08:20-08:32, D 08:50', true],
  ['goes round a circle again', 'B 08:00, E 08:10, C 08:15, B 08:20', 'B 08:20, E 08:30, C 08:35', true],
  ['goes on after a layover', 'A 08:00, C 08:20', 'C 08:30, D 08:50', false],
  ['turns back at once', 'A 08:00, C 08:20', 'C 08:20, A 08:40', false],
  ['turns back as a stopper', 'A 08:00, C 08:20-08:30', 'C 08:30, B 08:40, A 08:50', false],
])("a block's next trip that %s", async (_, first, second, continues) => {
  const day = await readDay(feedFiles([`T2 block=1: ${second}`, `T1 block=1: ${first}`]));
  expect(day.duties).toEqual({ 1: 'T1 T2' });
  expect(day.trips.T2.continues).toBe(continues ? 'T1' : undefined);
});

test('a train that keeps its number continues after a dwell', async () => {
  const trips = ['T1 block=1 number=5: A 08:00, C 08:20', 'T2 block=1 number=5: C 08:28, D 08:50'];
  expect((await readDay(feedFiles(trips))).trips.T2.continues).toBe('T1');
});

describe('a block that jumps between stations', () => {
  const jump = (next: string) => readDay(feedFiles(['T1 block=1: C 07:40, A 08:00', `T2 block=1: ${next}`]));

  test('gets an empty run that leaves at once, so the slack is before the next trip', async () => {
    const day = await jump('C 09:00, D 09:30');
    expect(day.duties).toEqual({ 1: 'T1 empty:T1 T2' });
    expect(day.trips['empty:T1']).toMatchObject({ empty: true, continues: 'T1' });
    expect(day.times['empty:T1']).toBe('A 08:00, C 08:16');
    expect(day.trips.T2.continues).toBeUndefined();
  });

  test('hurries to keep half of a short gap', async () => {
    expect((await jump('C 08:22, D 09:30')).times['empty:T1']).toBe('A 08:00, C 08:11');
  });

  test('gets none where there is no time', async () => {
    expect((await jump('C 08:05, D 09:30')).duties).toEqual({ 1: 'T1 T2' });
  });

  test('needs none within 500 m', async () => {
    expect((await jump('A2 08:30, D 09:30')).duties).toEqual({ 1: 'T1 T2' });
  });
});

describe('transfers.txt', () => {
  test('type 4 continues a trip, type 5 is a turn, and other types link nothing', async () => {
    const trips = [
      'T1: A 08:00, C 08:20',
      'T2: C 08:30, A 08:50',
      'T3: A 09:00, C 09:20',
      'T4: C 09:30, A 09:50',
    ];
    const day = await linked(trips, 'T1 T2 4', 'T2 T3 5', 'T3 T4 1');
    expect(day.duties).toEqual({ 'trip:T1': 'T1 T2 T3', 'trip:T4': 'T4' });
    expect(day.all('trip.set').map((trip) => trip.continues)).toEqual([
      undefined,
      'T1',
      undefined,
      undefined,
    ]);
    expect(day.all('duty.set').map((duty) => duty.standIn)).toEqual([undefined, true]);
  });

  test('overrides block_id', async () => {
    const trips = [
      'T1 block=1: A 08:00, C 08:20',
      'T2 block=1: A 08:10, C 08:30',
      'T3 block=2: C 08:25, D 08:55',
    ];
    expect((await linked(trips, 'T1 T3 4')).duties).toEqual({ 1: 'T1 T3', '1~2': 'T2' });
  });

  test('portions that join are coupled, even if they share a block', async () => {
    const trips = [
      'P block=1: D 07:50, C 08:20',
      'Q block=1: E 08:05, C 08:22',
      'J block=1: C 08:26, A 08:50',
    ];
    expect((await linked(trips, 'P J 4', 'Q J 4')).duties).toEqual({ 1: 'P J', '1~2': 'Q J' });
  });

  test('portions that split were coupled, and each keeps its block', async () => {
    const trips = [
      'J block=1: A 08:00, C 08:20',
      'P block=2: C 08:24, D 08:55',
      'Q block=1: C 08:26, E 08:40',
    ];
    const day = await linked(trips, 'J P 4', 'J Q 4');
    expect(day.duties).toEqual({ 1: 'J Q', 2: 'J P' });
    expect([day.trips.P.continues, day.trips.Q.continues]).toEqual(['J', 'J']);
  });

  test('a portion may join or leave a train on its way', async () => {
    const trips = [
      'P: E 08:05, C 08:22',
      'J: D 07:50, C 08:20-08:26, B 08:36-08:40, A 08:50',
      'Q: B 08:42, E 09:00',
    ];
    expect((await linked(trips, 'P J 4', 'J Q 4')).duties).toEqual({
      'trip:J': 'J',
      'trip:P': 'P J[1..]',
      'trip:Q': 'J[..2] Q',
    });
  });

  test('a portion that joins on the way may share the block of its train', async () => {
    const trips = ['J block=1: D 07:50, C 08:20-08:26, A 08:50', 'P block=1: E 08:05, C 08:22'];
    expect((await linked(trips, 'P J 4')).duties).toEqual({ 1: 'J', '1~2': 'P J[1..]' });
  });

  test('a link to the next day, or to a trip that does not run, is left alone', async () => {
    const trips = ['late: A 23:40, C 24:00', 'early: C 00:10, D 00:40'];
    const day = await linked(trips, 'late early 4', 'late sunday 4');
    expect(day.duties).toEqual({ 'trip:early': 'early', 'trip:late': 'late' });
  });
});
