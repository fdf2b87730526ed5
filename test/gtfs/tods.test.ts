import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { describeSamples, sample } from '../samples.ts';
import { type Files, feedFiles, MONDAY, readDay } from './small-feed.ts';
import { engineWith } from './with-engine.ts';

const TRIPS = [
  'T1 block=X: A 08:00, B 08:10, C 08:20',
  'T2 block=X: C 08:30, A 08:50',
  'T3: D 10:00, C 10:30',
];
const RUNS =
  'service_id,run_id,job_type,trip_id,start_location,start_time,end_location,end_time,end_mid_trip\n';

const crews = (day: Awaited<ReturnType<typeof readDay>>) =>
  day.all('crew-duty.set').map(({ crewDuty, legs }) => {
    const texts = legs.map(
      ({ trip, from, to, travels }) =>
        `${travels ? '~' : ''}${trip}${(from ?? to) ? `[${from ?? ''}..${to ?? ''}]` : ''}`,
    );
    return `${crewDuty}: ${texts.join(' ')}`;
  });

test('supplements change, delete and add rows', async () => {
  const day = await readDay(
    feedFiles([...TRIPS, 'T4 service=never: A 11:00, C 11:20'], {
      'trips_supplement.txt':
        'trip_id,route_id,service_id,TODS_delete,TODS_trip_type\nT3,,,1,\nT4,,daily,,\nE,R,daily,,deadhead',
      'stops_supplement.txt': 'stop_id,TODS_delete\nB,1\nyard,',
      'stop_times_supplement.txt':
        'trip_id,stop_sequence,stop_id,arrival_time,departure_time\nT2,20,,08:55,08:55\nE,1,A,09:00,\nE,2,yard,09:10,',
    }),
  );
  expect(day.faults).toEqual([]);
  expect(day.times).toEqual({
    T1: 'A 08:00, C 08:20',
    T2: 'C 08:30, A 08:55',
    E: 'A 09:00, yard 09:10',
    T4: 'A 11:00, C 11:20',
  });
  expect(day.trips.E.empty).toBe(true);
});

test("an employee's runs are one crew duty, in which the driver travels between places", async () => {
  const day = await readDay(
    feedFiles(TRIPS, {
      'run_events.txt': `${RUNS}daily,1,Driver,T1,A,08:00,B,08:10,1\ndaily,2,Driver,T3,D,10:00,C,10:30,\ndaily,3,Guard,T2,C,08:30,A,08:50,`,
      'employee_run_dates.txt': 'date,run_id,employee_id\n20270104,1,e\n20270104,2,e',
    }),
  );
  expect(crews(day)).toEqual(['1+2: T1[..1] ~T3']);
  expect(engineWith(MONDAY, day).conflicts()).toEqual([]);
});

test.each<[string, string, string]>([
  [
    'run_events.txt',
    `${RUNS}daily,1,,T9,A,08:00,B,08:10,`,
    'line 2: trip_id must be a trip that runs on 2027-01-04 (found "T9")',
  ],
  [
    'run_events.txt',
    `${RUNS}daily,1,,T1,A,08:00,D,08:10,1`,
    'line 2: end_location must be a stop of trip T1 (found "D")',
  ],
  [
    'vehicle_assignments.txt',
    'date,block_id,vehicle_id\n20270104,X,1\n20270104,X,2',
    'line 3: block X has vehicle 1 already on 2027-01-04',
  ],
  [
    'trips_supplement.txt',
    'trip_id,TODS_delete\nT1,yes',
    'line 2: tods_delete must be 1 or blank (found "yes")',
  ],
  [
    'trips_supplement.txt',
    'trip_id,route_id,service_id\nE,R,daily',
    'line 2: a trip needs 2 to 1000 stop times (found 0), so trip E is left out',
  ],
])('a bad row of %s is named', async (file, text, fault) => {
  expect((await readDay(feedFiles(TRIPS, { [file]: text }))).faults).toEqual([`${file} ${fault}`]);
});

describeSamples('the examples of TODS', () => {
  const up = (id: string, hour: number) =>
    `${id} block=BLOCK-A: stop-1 ${hour}:00, stop-2 ${hour}:25, stop-3 ${hour}:50`;
  const down = (id: string, hour: number) =>
    `${id} block=BLOCK-A: stop-3 ${hour}:00, stop-2 ${hour}:25, stop-1 ${hour}:50`;
  const block = [up('101', 10), down('102', 11), up('103', 13), down('104', 14)];
  const twoLines = [
    '101: westcity 09:00, eastland 10:30',
    '102: eastland 10:45, westcity 12:15',
    '201: westcity 09:00, eastland 10:00',
    '202: eastland 11:00, westcity 12:00',
  ];
  const both = 'trip-1 trip-2';
  /** What the fragments leave out. */
  const rest: Files = {
    'routes.txt': 'route_id,route_type\nR,2\nroute,2\nline1,2\n1,2\n2,2',
    'stops.txt':
      'stop_id\nstop-1\nstop-2\nstop-3\nmain_terminal\nballpark\ndowntown\nanytown\nwestcity\neastland',
    'calendar.txt': `service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date
daily,1,1,1,1,1,1,1,20240101,20251231\nweekday,1,1,1,1,1,0,0,20240101,20251231`,
  };

  test.each<[string, string, string[], string[], string[]]>([
    [
      'extra-staffing-for-a-special-event',
      '2024-08-20',
      ['101: main_terminal 14:45, ballpark 15:30'],
      ['BLOCK-A: 101'],
      [],
    ],
    [
      'jobs-of-entirely-nonrevenue-operations',
      '2024-09-01',
      [],
      ['trip:inspection_line1_ob: inspection_line1_ob', 'trip:inspection_line1_ib: inspection_line1_ib'],
      ['1: inspection_line1_ob inspection_line1_ib'],
    ],
    [
      'multiple-operators-on-the-same-trip',
      '2024-09-02',
      ['trip-1 block=A: stop-1 10:00, stop-2 10:58', 'trip-2 block=A: stop-2 11:00, stop-1 11:58'],
      [`A: ${both}`],
      [`10000: ${both}`, `20000: ${both}`],
    ],
    [
      'multiple-runs-on-a-single-block-with-mid-trip-relief',
      '2024-09-02',
      block,
      ['BLOCK-A: 101 102 103 104'],
      ['10000: 101 102[..1]', '20000: 102[1..] 103 104'],
    ],
    ['run-as-directed-work', '2024-09-02', [up('101', 13)], ['BLOCK-A: 101'], []],
    [
      'single-run-with-pull-out-and-lunch-break',
      '2024-09-02',
      [],
      ['BLOCK-A: deadhead-1 101 102 103 104 deadhead-2'],
      ['10000: deadhead-1 101 102 103 104 deadhead-2'],
    ],
    [
      'trip-worked-by-different-runs-on-different-dates',
      '2024-08-30',
      twoLines,
      ['B: 201 202', 'A: 101 102'],
      ['1: 101 102', '2: 201 202'],
    ],
    [
      'trip-worked-by-different-runs-on-different-dates',
      '2024-09-02',
      twoLines,
      ['B: 201 102', 'A: 101 202'],
      ['1: 101 202', '2: 201 102'],
    ],
    ['vehicle-assignments', '2025-02-06', block, ['BLOCK-A by bus-2: 101 102 103 104'], []],
  ])('%s on %s', async (name, date, trips, duties, runs) => {
    const folder = sample('tods', name);
    await expect(openGtfs(folder)).rejects.toThrow('has TODS files but no agency.txt');
    const own = readdirSync(folder).map((file) => [file, readFileSync(`${folder}/${file}`)]);
    const day = await readDay(feedFiles(trips, { ...rest, ...Object.fromEntries(own) }), date, {
      routeTypes: 'all',
    });
    expect(day.faults).toEqual([]);
    expect(
      day.all('duty.set').map(({ duty, unit }) => `${duty}${unit ? ` by ${unit}` : ''}: ${day.duties[duty]}`),
    ).toEqual(duties);
    expect(crews(day)).toEqual(runs);
    expect(engineWith(date, day).conflicts()).toEqual([]);
  });
});
