import { expect, test } from 'vitest';
import { openSheets } from '../../pipelines/sheets/plan.ts';
import { writeFolder } from '../gtfs/small-feed.ts';
import { eventsOf, TEMPLATES } from './sheets.ts';
import { serial, workbook } from './workbook.ts';

const CLEAN =
  'station,name,lat,lon,minTurnaround,coupling,stablingLength\nLG,Liège,50.625,5.567,360,yes,1620\n';
const DUTCH =
  'Stations, winter\r\n\r\nKeertijd (min);STATION;Naam;Breedtegraad;Lengtegraad;Koppelen;Opstellengte\r\n6;LG;Liège;50,625;5,567;ja;1620 m\r\n;;;;;;\r\n';

test.each([
  ['in Dutch, under a title', DUTCH],
  ['as Windows-1252', Buffer.from(DUTCH, 'latin1')],
  ['as UTF-16 with tabs', Buffer.from(`\uFEFF${DUTCH.replaceAll(';', '\t')}`, 'utf16le')],
  ['with a separator line and a mark', `\uFEFFsep=;\n${DUTCH}`],
  ['with measures in cells', CLEAN.replace('360,yes,1620', '6 min,x,"1,62 km"')],
  ['with a duration as a clock', CLEAN.replace('360', '0:06')],
  ['with its header repeated, and a rule below', `${CLEAN}${CLEAN.split('\n')[0]}\n-----\n`],
])('a sheet saved %s reads like a clean one', async (_, content) => {
  const [clean] = await eventsOf({ 'a.csv': CLEAN });

  expect(clean).toMatchObject({
    name: 'Liège',
    lat: 50.625,
    minTurnaround: 360,
    coupling: true,
    stablingLength: 1620,
  });
  expect(await eventsOf({ 'a.csv': content })).toEqual([clean]);
});

const appointment = (date: string, start = '22:00') => ({
  'a.csv': `unit;station;date;start;end\n1;UT;${date};${start};2:00\n`,
});

test.each([
  '2027-04-13',
  '13/04/2027',
  '4/13/2027',
  '13-4-2027',
  '13.04.2027',
  '20270413',
  'di 13 april 2027',
  'Apr 13, 2027',
  '13-Apr-27',
])('%s is a date', async (date) => {
  expect(await eventsOf(appointment(date, '10:00 PM'))).toMatchObject([
    { start: '2027-04-13T22:00:00+02:00', end: '2027-04-14T02:00:00+02:00' },
  ]);
});

test('one date that proves the order settles the others of its sheet', async () => {
  const files = { 'a.csv': 'unit,station,start,end\n1,UT,03/04/2027 08:00,13/04/2027 08:00\n' };

  expect(await eventsOf(files)).toMatchObject([{ start: '2027-04-03T08:00:00+02:00' }]);
});

test('references survive letter case, lost zeros and the use of a name', async () => {
  const events = await eventsOf({
    ...TEMPLATES,
    'units.csv': `${TEMPLATES['units.csv']}0042,slt4,Den Dolder,\n`,
    'duties.csv': TEMPLATES['duties.csv'].replace('2402', '42'),
  });

  expect(events).toContainEqual(expect.objectContaining({ unit: '0042', unitType: 'SLT4', station: 'DLD' }));
  expect(events).toContainEqual(expect.objectContaining({ duty: 'B1', unit: '0042' }));
});

test('a trip goes past midnight however that is written, and through the change to summer time', async () => {
  const files = { 'a.csv': 'trip,from,to,departure,arrival\n1,A,B,23:50,00:10\n2,A,B,25:30,27:30\n' };
  const times = (await eventsOf(files, '2027-03-27')).map(({ calls }) => [
    calls[0].departure,
    calls[1].arrival,
  ]);

  expect(times).toEqual([
    ['2027-03-27T23:50:00+01:00', '2027-03-28T00:10:00+01:00'],
    ['2027-03-28T01:30:00+01:00', '2027-03-28T03:30:00+02:00'],
  ]);
});

test.each([
  ['units.csv', '2402,', '2401,', /units.csv row 3: unit 2401 is also in .*units.csv row 2/],
  ['units.csv', 'SLT6', 'SLT8', 'units.csv row 4: Unit type "SLT8" is not a unit type'],
  ['units.csv', 'AMF', 'AMS', 'units.csv row 4: Station "AMS" is not a station'],
  [
    'units.csv',
    '12000',
    '12.000',
    'row 2: Km to service "12.000" may have a decimal or a thousands separator',
  ],
  ['units.csv', '12000', '12,000', 'row 2: "000" is under no heading'],
  ['units.csv', '12000', '#N/A', 'row 2: Km to service "#N/A" is a spreadsheet\'s error'],
  ['units.csv', '2402', '"2402', 'row 3 has a quote that is not closed'],
  ['unit-types.csv', 'Length', 'Lenght', 'row 1: the column "Lenght (m)" is not known; did you mean length?'],
  ['unit-types.csv', 'Family', 'Zitplaatsen', 'both mean seats'],
  ['unit-types.csv', '69.4', '69 kg', 'is in "kg"'],
  ['stations.csv', ' (min)', '', 'row 2: Min turnaround "5" may be seconds or minutes'],
  ['stations.csv', '52.0894', '', 'stations.csv row 2: Lat is missing'],
  ['stations.csv', 'yes', 'maybe', 'must be yes or no'],
  [
    'appointments.csv',
    '2027-01-04 10',
    '03/04/2027 10',
    'row 2: Start "03/04/2027 10:00" may have the day or the month first',
  ],
  ['timetable.csv', '07:41', '07:21', 'timetable.csv row 4: this time of trip 5621 is before'],
  ['duties.csv', '5622', '5626', 'duties.csv row 3: Trip "5626" names 5626, which is not a trip'],
  ['duties.csv', 'A1,,,5622', 'A1,2601,,5622', 'row 3: unit is 2601 here, and 2401 in'],
  ['duties.csv', 'A1,,,5622', ',,,5622', 'row 3: Duty is missing'],
])('%s with %s as %s is refused', async (name, right, wrong, message) => {
  await expect(eventsOf({ ...TEMPLATES, [name]: TEMPLATES[name].replace(right, wrong) })).rejects.toThrow(
    message,
  );
});

test('duties with times work alone, also coupled', async () => {
  const sheet =
    'Omloop;Treinstel;Trein;Van;Vertrek;Naar;Aankomst\nA;1;10;UT;8.00;AMF;8.20\nB;2;10;UT;8.00;AMF;8.20\n';

  expect(await eventsOf({ 'a.csv': sheet })).toMatchObject([
    { trip: '10', calls: [{ station: 'UT' }, { arrival: '2027-01-04T08:20:00+01:00' }] },
    { duty: 'A', unit: '1', legs: [{ trip: '10' }] },
    { duty: 'B', unit: '2', legs: [{ trip: '10' }] },
  ]);
});

const DIAGRAM =
  'Diagram,Unit,Headcode,From,Dep,To,Arr\nA,1,2H83,INV,2255,KYL,2350\nA,,2H84,KYL,2410,INV,0142\n';

test('a diagram may have headcodes, and times without a colon', async () => {
  expect(await eventsOf({ 'a.csv': DIAGRAM })).toMatchObject([
    { trip: '2H83', calls: [{ departure: '2027-01-04T22:55:00+01:00' }, {}] },
    { trip: '2H84', calls: [{}, { arrival: '2027-01-05T01:42:00+01:00' }] },
    { duty: 'A', unit: '1' },
  ]);
});

test.each([
  ['2410', '0010', /trip 2H84 leaves at 00:10.*write 24:10/],
  ['A,1,', 'A,1+2,', /row 2: Unit "1\+2" looks like several units/],
  ['Arr', 'Arr,Days', /row 1: the column "Days" cannot be read/],
  ['2255', 'late', /^[^\n]*row 2: Dep "late" must be a time[^\n]*$/],
])('a diagram with %s as %s is refused', async (right, wrong, message) => {
  await expect(eventsOf({ 'a.csv': DIAGRAM.replace(right, wrong) })).rejects.toThrow(message);
});

test.each(['TBC', '?', 'n.t.b.'])('%s is not the name of a unit', async (word) => {
  const events = await eventsOf({ 'a.csv': DIAGRAM.replace('A,1,', `A,${word},`) });

  expect(events.at(-1)).toMatchObject({ duty: 'A' });
  expect(events.at(-1)).not.toHaveProperty('unit');
});

test('a misspelt key column does not make a sheet another kind', async () => {
  await expect(eventsOf({ 'a.csv': 'Dutty,Unit\nA,1\n' })).rejects.toThrow('did you mean duty?');
});

test('what is left out is named', async () => {
  const { notes } = await openSheets([
    writeFolder({ 'a.csv': 'unit,type,livery,notes\n1,A,red,new\nTotal,1,,\n' }),
  ]);

  expect(notes).toEqual([
    expect.stringContaining('row 1: the column "livery" is left out'),
    expect.stringContaining('row 3 is left out'),
  ]);
});

test.each([
  [false, 46391],
  [true, 44929],
])('a workbook has several sheets, dates and times (1904: %s)', async (date1904, monday) => {
  const tabs = {
    Cover: [['Winter plan']],
    Trips: [
      ['Trip', 'Date', 'From', 'To', 'Departure', 'Arrival'],
      [7, serial(monday), 'A', 'B', serial(0.9930555555555555), serial(1.0069444444444444)],
    ],
    Workshop: [
      ['Unit', 'Station', 'Start', 'End'],
      [],
      [2401, 'B', serial(monday + 1 / 3), serial(monday + 1)],
    ],
  };

  expect(await eventsOf({ 'a.xlsx': workbook(tabs, { date1904 }) })).toMatchObject([
    { unit: '2401', start: '2027-01-04T08:00:00+01:00', end: '2027-01-05T00:00:00+01:00' },
    {
      trip: '7',
      calls: [{ departure: '2027-01-04T23:50:00+01:00' }, { arrival: '2027-01-05T00:10:00+01:00' }],
    },
  ]);
});

const fleet = (km: unknown, options = {}) =>
  workbook(
    {
      Fleet: [
        ['Unit', 'Km to service'],
        [1, km],
      ],
    },
    options,
  );
const farCell =
  '<worksheet><sheetData><row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData></worksheet>';

test.each([
  ['a.xlsx, sheet Fleet, row 2: Km to service "soon" must be a number', () => fleet('soon')],
  ['cell B2 of sheet1 holds an error', () => fleet({ xml: ' t="e"><v>#N/A</v></c>' })],
  ['cell B2 of sheet1 holds a formula with no result', () => fleet({ xml: '><f>1+1</f><v/></c>' })],
  [
    'cell B2:B3 of sheet1 is merged',
    () => fleet(1, { after: '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>' }),
  ],
  [
    'must not declare entities',
    () => fleet(1, { parts: { 'xl/sharedStrings.xml': '<!DOCTYPE a [<!ENTITY b "c">]><sst/>' } }),
  ],
  ['may unzip to 50 MB', () => fleet(1, { parts: { 'xl/sharedStrings.xml': ' '.repeat(50_000_001) } })],
  ['may span 5 million cells', () => fleet(1, { parts: { 'xl/worksheets/sheet1.xml': farCell } })],
  ['cannot be read as an xlsx workbook', () => fleet(1).slice(0, 500)],
])('a workbook is refused: %s', async (message, bytes) => {
  await expect(eventsOf({ 'a.xlsx': bytes() })).rejects.toThrow(message);
});
