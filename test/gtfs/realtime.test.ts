import { describe, expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { Refusal } from '../../domain/refusal.ts';
import { toIso, toSeconds } from '../../domain/time.ts';
import { looksLikeFeed } from '../../pipelines/gtfs-realtime/capture.ts';
import { decodeFeed, readFeed } from '../../pipelines/gtfs-realtime/index.ts';
import { feedFiles, MONDAY, readDay } from './small-feed.ts';
import { at, encodeSnapshot } from './snapshots.ts';

const TUESDAY = '2027-01-05';
const iso = (clock: string, date = MONDAY) => toIso(at(clock, date));

const files = feedFiles(
  [
    'T1: A 08:00, B1 08:10-08:12, C 08:20, D 08:50',
    'express: A 09:00, B 09:08 pass, C 09:16, D 09:40',
    'loop: A 10:00, B 10:10, C 10:20, B 10:30, A 10:40',
    'night: A 24:10, C 24:30',
    'long: A 06:00, C 40:00, D 60:00',
    'M: A 00:00, C 00:20',
    'coach route=bus: A2 08:00, C 08:40',
    'side: A2 12:00, C 12:20',
  ],
  { 'frequencies.txt': 'trip_id,start_time,end_time,headway_secs\nM,11:00:00,12:00:00,600' },
);

/** Reads a snapshot against Monday and Tuesday. `earlier` names Monday's trips that were in the last one. */
async function read(entities: object[], { header = {}, earlier = [] as string[], withKeys = true } = {}) {
  const days = [await readDay(files), await readDay(files, TUESDAY)];
  const planned = days
    .flatMap((day) => day.all('trip.set'))
    .map(({ trip, date, calls }) => ({
      trip,
      date,
      stations: calls.map((call) => call.station),
      times: calls.flatMap((call) => [call.arrival, call.departure].map((time) => toSeconds(String(time)))),
    }));
  const reading = readFeed(decodeFeed(encodeSnapshot(entities, { timestamp: at('08:05'), ...header })), {
    source: 'live',
    receivedAt: at('08:06'),
    keys: new Map(withKeys ? days.map((day, index) => [[MONDAY, TUESDAY][index], day.keys]) : []),
    timetable: {
      ...new Engine().timetable,
      instances: (id) => planned.filter(({ trip }) => trip === id),
      updatedBy: () => planned.filter(({ trip, date }) => date === MONDAY && earlier.includes(trip)),
    },
  });
  reading.events.forEach(parseEvent);
  return reading;
}

const update = (trip: object, stopTimeUpdate: object[] = [], rest = {}) => ({
  tripUpdate: { trip: { tripId: 'T1', startDate: '20270104', ...trip }, stopTimeUpdate, ...rest },
});
const updated = (state: object, trip = 'T1') => ({
  type: 'trip.updated',
  at: iso('08:05'),
  source: 'live',
  trip,
  date: MONDAY,
  ...state,
});
const skipped = (stopId: string) => ({ stopId, scheduleRelationship: 'SKIPPED', arrival: { delay: 0 } });
const late = (stop: object, delay = 300) => ({ ...stop, arrival: { delay } });

describe('times', () => {
  test.each<[string, object, object[]]>([
    [
      'a delay becomes a time',
      update({}, [late({ stopSequence: 30 })]),
      [{ call: 2, arrival: iso('08:25') }],
    ],
    ['a delay of 0 is on time', update({}, [late({ stopId: 'C' }, 0)]), [{ call: 2, arrival: iso('08:20') }]],
    ['an absent delay is not 0', update({}, [{ stopId: 'C', arrival: {}, departure: { time: 0 } }]), []],
    [
      'a time outranks a delay',
      update({}, [{ stopId: 'C', departure: { time: at('08:27'), delay: 0 } }]),
      [{ call: 2, departure: iso('08:27') }],
    ],
    [
      'a past time has happened',
      update({}, [{ stopId: 'A', departure: { time: at('08:02') } }]),
      [{ call: 0, departed: iso('08:02') }],
    ],
    [
      'an uncertain time has not',
      update({}, [{ stopId: 'A', departure: { time: at('08:02'), uncertainty: 30 } }]),
      [{ call: 0, departure: iso('08:02') }],
    ],
    [
      'nor has one after the train was last seen',
      update({}, [{ stopId: 'A', departure: { time: at('08:02') } }], { timestamp: at('08:01') }),
      [{ call: 0, departure: iso('08:02') }],
    ],
    [
      'SKIPPED and NO_DATA are not on time',
      update({}, [
        late({ stopId: 'A' }),
        skipped('B'),
        late({ stopId: 'C', scheduleRelationship: 'NO_DATA' }, 0),
      ]),
      [{ call: 0, arrival: iso('08:05') }],
    ],
    [
      'a departure from the last stop gives its arrival',
      update({}, [{ stopId: 'D', departure: { delay: 60 } }]),
      [{ call: 3, arrival: iso('08:51'), departure: iso('08:51') }],
    ],
    [
      "a trip's delay goes on the next call",
      update({}, [], { delay: 120 }),
      [{ call: 1, arrival: iso('08:12') }],
    ],
    [
      "a stop's delay outranks the trip's",
      update({}, [late({ stopId: 'B' })], { delay: 120 }),
      [{ call: 1, arrival: iso('08:15') }],
    ],
  ])('%s', async (_, entity, calls) => {
    expect(await read([entity])).toEqual({
      events: [updated({ calls })],
      matched: 1,
      unmatched: [],
      faults: [],
    });
  });

  test('without a timestamp, a snapshot is stamped on receipt and shows nothing as having happened', async () => {
    const entity = update({}, [{ stopId: 'A', departure: { time: at('08:02') } }]);
    const { events } = await read([entity], { header: { timestamp: undefined } });
    expect(events).toEqual([updated({ at: iso('08:06'), calls: [{ call: 0, departure: iso('08:02') }] })]);
  });
});

test.each<[string, object, object[]]>([
  ['CANCELED', update({ scheduleRelationship: 'CANCELED' }, [late({ stopId: 'C' })]), [{}]],
  ['DELETED', update({ scheduleRelationship: 7 }), [{}]],
  ['skipping the last stops', update({}, [skipped('C'), skipped('D')]), [{ from: 1, to: 3 }]],
  ['skipping the first stop and a pass', update({ tripId: 'express' }, [skipped('A')]), [{ from: 0, to: 2 }]],
  ['skipping all stops but one', update({}, ['A', 'B', 'C'].map(skipped)), [{}]],
])('%s cancels hops', async (_, entity, cancelled) => {
  expect((await read([entity])).events).toEqual([expect.objectContaining({ cancelled })]);
});

describe('calls', () => {
  test.each<[string, string, object[], number[]]>([
    ['a loop, by stop_sequence', 'loop', [late({ stopId: 'B', stopSequence: 40 })], [3]],
    ['a loop, by order', 'loop', ['B', 'C', 'B'].map((stopId) => late({ stopId })), [1, 2, 3]],
    ['a loop, by time', 'loop', [{ stopId: 'B', arrival: { time: at('10:33') } }], [3]],
    ['a stop_sequence that the stop contradicts', 'T1', [late({ stopId: 'C', stopSequence: 20 })], [2]],
    ['a neighbouring stop without a parent', 'T1', [late({ stopId: 'A2' })], [0]],
    ['past a stop that is not on the trip', 'T1', [late({ stopId: 'E' }), late({ stopId: 'D' })], [3]],
  ])('are matched: %s', async (_, tripId, stops, calls) => {
    const { events } = await read([update({ tripId }, stops)]);
    expect(events).toMatchObject([{ calls: calls.map((call) => ({ call })) }]);
  });

  test('are matched by stop_id where the plan did not come from GTFS', async () => {
    const { events } = await read([update({}, [late({ stopId: 'C', stopSequence: 1 })])], {
      withKeys: false,
    });
    expect(events).toEqual([updated({ calls: [{ call: 2, arrival: iso('08:25') }] })]);
  });

  test.each([
    [{ stopId: 'B2' }, ['2']],
    [{ stopSequence: 20, stopTimeProperties: { assignedStopId: 'B2' } }, ['2']],
    [{ stopId: 'B1' }, []],
    [{ stopId: 'B' }, []],
  ])('%j changes the platform to %j', async (stop, platforms) => {
    expect((await read([update({}, [late(stop)])])).events).toMatchObject([
      { calls: [{ call: 1 }] },
      ...platforms.map((platform) => ({ type: 'trip.replatformed', call: 1, platform })),
    ]);
  });
});

describe('trips', () => {
  const undated = (tripId: string, stops: object[]) => update({ tripId, startDate: undefined }, stops);

  test('without start_date, a trip past 24:00 is the nearest one', async () => {
    const header = { timestamp: at('00:15', TUESDAY) };
    const { events } = await read([undated('night', [late({ stopId: 'C' })])], { header });
    expect(events).toMatchObject([{ date: MONDAY, calls: [{ arrival: iso('00:35', TUESDAY) }] }]);
  });

  test('of two that are under way, the times tell which is meant', async () => {
    const entity = undated('long', [{ stopId: 'C', arrival: { time: at('17:00', '2027-01-06') } }]);
    const { events } = await read([entity], { header: { timestamp: at('12:00', TUESDAY) } });
    expect(events).toMatchObject([{ date: TUESDAY }]);
  });

  test('a day that is not loaded is not mistaken for one that is', async () => {
    const reading = await read([undated('T1', [])], { header: { timestamp: at('08:05', '2027-01-06') } });
    expect(reading).toMatchObject({ events: [], unmatched: ['trip "T1" runs on a day that is not loaded'] });
  });

  test('a run by frequencies, and a trip without an id, are found by their start', async () => {
    const { events } = await read([
      update({ tripId: 'M', startTime: '11:21:00' }),
      update({ tripId: undefined, routeId: 'R', startTime: '09:00:00' }),
    ]);
    expect(events).toMatchObject([{ trip: 'M@11:20:00' }, { trip: 'express' }]);
  });

  test('those outside the plan are named, and buses are passed over', async () => {
    const reading = await read([
      update({ scheduleRelationship: 'DUPLICATED' }),
      update({ tripId: 'X', scheduleRelationship: 'ADDED' }),
      update({ tripId: 'Y' }),
      update({ startDate: '20270109' }),
      update({}, [late({ stopId: 'Z' })]),
      update({ tripId: 'coach' }),
      update({ tripId: 'extra', routeId: 'bus', scheduleRelationship: 'ADDED' }),
    ]);
    expect(reading).toMatchObject({ events: [], matched: 0, faults: [] });
    expect(reading.unmatched).toEqual([
      'trip "T1" is duplicated without a start_time',
      'trip "X" is added with fewer than two known stops that have a time',
      'trip "Y" is not in the plan of 2027-01-04',
      'trip "T1" is not in the plan of 2027-01-09',
      'trip "T1" has no call at stop "Z"',
    ]);
  });

  test('a broken entity is a fault, its trip keeps its state, and the rest is read', async () => {
    const inMilliseconds = update({}, [{ stopId: 'C', arrival: { time: at('08:25') * 1000 } }]);
    const entities = [inMilliseconds, update({ startDate: 'today' }), update({ tripId: 'loop' })];
    const { events, faults } = await read(entities, { earlier: ['T1'] });
    expect(events).toMatchObject([{ trip: 'loop' }]);
    expect(faults).toEqual([
      expect.stringMatching(/^entity "e1": the time \d+ at C is over 7 days from the plan$/),
      'entity "e2": start_date must be like 20270104 (found "today")',
    ]);
  });
});

const vehicle = (rest: object) => ({ vehicle: { vehicle: { id: '9547' }, ...rest } });
const position = { latitude: 52.1, longitude: 5.01 };

test.each<[string, object[], string, boolean]>([
  ['a full snapshot without it', [update({ tripId: 'loop' })], 'FULL_DATASET', true],
  ['an empty snapshot', [], 'FULL_DATASET', true],
  ['a snapshot of positions', [vehicle({ position })], 'FULL_DATASET', false],
  ['a snapshot of alerts', [{ alert: {} }], 'FULL_DATASET', false],
  ['a differential one without it', [update({ tripId: 'loop' })], 'DIFFERENTIAL', false],
  ['is_deleted', [{ ...update({}), isDeleted: true }], 'DIFFERENTIAL', true],
  ['is_deleted with only an id', [{ id: 'T1', isDeleted: true }], 'DIFFERENTIAL', true],
])('whether a trip has left the feed after %s', async (_, entities, incrementality, gone) => {
  const { events } = await read(entities, { header: { incrementality }, earlier: ['T1'] });
  expect(events.filter((event) => 'trip' in event && event.trip === 'T1')).toEqual(gone ? [updated({})] : []);
});

test('vehicle positions locate units, but not at 0, 0 and not buses', async () => {
  const { events } = await read([
    vehicle({ position, timestamp: at('08:04'), trip: { tripId: 'T1' } }),
    vehicle({ currentStatus: 'STOPPED_AT', stopId: 'B1' }),
    vehicle({ position: { latitude: 0, longitude: 0 } }),
    vehicle({ position, trip: { tripId: 'coach' } }),
  ]);
  const fix = { type: 'unit.located', source: 'live', unit: '9547' };
  expect(events).toEqual([
    { ...fix, at: iso('08:04'), lat: 52.1, lon: 5.01 },
    { ...fix, at: iso('08:05'), station: 'B' },
  ]);
});

describe('decoding', () => {
  const capture = encodeSnapshot([update({})], { timestamp: at('08:05') });
  const texts = [
    '',
    '\n',
    '\n\n\n\n\n{}',
    '\n{\n\t"type": 1}',
    '\n\r\n\r\n',
    '{"type":"x"}\n',
    '<html></html>',
  ];

  test('a capture is told from text, even from text that starts with blank lines', () => {
    expect(looksLikeFeed(capture.subarray(0, 8))).toBe(true);
    for (const text of texts) {
      expect(looksLikeFeed(Buffer.from(text))).toBe(false);
      expect(() => decodeFeed(Buffer.from(text))).toThrow(Refusal);
    }
  });

  test('a capture that is cut short, or stamped in milliseconds, is refused', () => {
    expect(() => decodeFeed(capture.subarray(0, -3))).toThrow('cut short');
    expect(() => decodeFeed(encodeSnapshot([], { timestamp: at('08:05') * 1000 }))).toThrow('in seconds');
  });

  test('an entity without its id does not cost the others', () => {
    const feed = decodeFeed(Buffer.concat([capture, Buffer.from([0x12, 0])]));
    expect(feed.entities).toHaveLength(1);
    expect(feed.faults).toEqual(["entity number 2: missing required 'id'"]);
  });
});
