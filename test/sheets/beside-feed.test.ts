import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { openSheets } from '../../pipelines/sheets/plan.ts';
import { feedFiles, MONDAY, writeFolder } from '../gtfs/small-feed.ts';
import { ZONE } from './sheets.ts';

const TRIPS = [
  'T1 block=X number=101 service=weekday: A 08:00, B1 08:10',
  'T2 block=X number=102 service=weekday: B1 08:20, A 08:30',
  'T3 number=103: A 09:00, C 09:20',
  'T4 number=103: C 10:00, D 10:30',
];

async function beside(sheet: string, date = MONDAY, trips = TRIPS) {
  const feed = writeFolder(feedFiles(trips));
  const sheets = await openSheets([writeFolder({ 'a.csv': sheet })], { timeZone: ZONE, feed });
  return sheets.day(date, (await (await openGtfs(feed)).day(date)).events);
}

const duties = (events) =>
  events
    .flatMap(({ type, duty, unit, legs }) =>
      type === 'duty.set' ? `${duty} ${unit ?? '-'} ${legs.map(({ trip }) => trip)}` : [],
    )
    .sort();

test("a stations sheet keeps the feed's names and positions", async () => {
  expect(await beside('station,platform,length\nburton,01,162 m\n')).toContainEqual(
    expect.objectContaining({
      station: 'B',
      name: 'Burton',
      lat: 52.1,
      platforms: [{ platform: '1', length: 162 }],
    }),
  );
});

test('a block gets its unit on the days that it runs', async () => {
  expect(duties(await beside('block,unit\nx,9547\n'))).toContain('X 9547 T1,T2');
  expect(duties(await beside('block,unit\nx,9547\n', '2027-01-09'))).toEqual([
    'trip:T3 - T3',
    'trip:T4 - T4',
  ]);
});

test("a duty names trips by number, and takes them out of the feed's duties", async () => {
  const sheet = 'duty,unit,train,from\nD1,7,102,\nD1,,103,Aston\n';

  expect(duties(await beside(sheet))).toEqual(['D1 7 T2,T3', 'X - T1', 'trip:T4 - T4']);
});

test("the feed's empty run between two trips follows them, or goes if they are parted", async () => {
  const trips = ['T1 block=X: A 08:00, B 08:10', 'T2 block=X: C 09:00, A 09:20'];

  expect(duties(await beside('duty,trips\nD,T1 T2\n', MONDAY, trips))).toEqual(['D - T1,empty:T1,T2']);
  expect(duties(await beside('duty,trips\nD,T2\n', MONDAY, trips))).toEqual(['D - T2', 'X - T1']);
});

test.each([
  ['duty,trip\nD1,103\n', 'row 2: trip 103 may be T3 or T4 on 2027-01-09'],
  ['duty,date,trip\nD1,2027-01-09,101\n', 'row 2: trip 101 does not run on 2027-01-09'],
  ['block,unit\nY,1\n', 'row 2: duty Y has no trips, and is not a block'],
  ['station,coupling\nBruton,no\n', 'row 2: station "Bruton" is not a station'],
])('%j is refused', async (sheet, message) => {
  await expect(beside(sheet, '2027-01-09')).rejects.toThrow(message);
});

test('a block that a unit has every day may end away from its start', async () => {
  const trips = ['T1 block=X service=weekday: A 08:00, D 08:40'];
  const engine = new Engine();
  for (const date of [MONDAY, '2027-01-05']) engine.apply(await beside('block,unit\nX,9547\n', date, trips));
  expect(engine.railway.rotations.get('9547').links).toHaveLength(1);
  expect(engine.report().conflicts).toEqual([]);
});
