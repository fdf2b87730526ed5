import { describe, expect, test } from 'vitest';
import { toIso } from '../../domain/time.ts';
import { restarted } from '../domain/restarted.ts';
import { type Files, feedFiles, MONDAY, readDay } from './small-feed.ts';
import { at, encodeSnapshot } from './snapshots.ts';
import { engineWith } from './with-engine.ts';

async function railway(files: Files = {}) {
  const trips = [
    'T1 block=X: A 08:00, B1 08:10-08:12, C 08:20',
    'T2 block=X: C 08:30, B2 08:38-08:40, A 08:50',
    'T3 block=Y: D 07:30, C 08:00, B2 08:09-08:13, A 08:25',
    'T4 block=Y: A 08:35, C 08:55, D 09:25',
  ];
  const live = engineWith(MONDAY, await readDay(feedFiles(trips, files)));
  const { timetable } = live.engine;
  const trip = (id: string) => timetable.instances(id)[0];
  return {
    ...live,
    trip,
    /** A service that has just restarted must make the same of each snapshot. */
    send(clock: string, entities: object[], header = {}) {
      const capture = encodeSnapshot(entities, { timestamp: at(clock), ...header });
      const fresh = restarted(live.engine).engine;
      const afterRestart = live.read(capture, fresh);
      const reading = live.read(capture);
      const inAnyOrder = ({ events, ...rest }) => ({ ...rest, events: new Set(events) });
      expect(inAnyOrder(afterRestart)).toEqual(inAnyOrder(reading));
      expect(fresh.report()).toEqual(live.report());
      return reading;
    },
    platform: (id: string, call: number) => timetable.changedPlatform(trip(id), call),
    units: (id: string) =>
      timetable
        .dutiesOn(trip(id))
        .flatMap(({ legs }) => legs.flatMap((leg) => (leg.trip.trip === id && leg.unit) || []))
        .sort(),
    cuts: () =>
      timetable
        .alteredBy('live/alerts')
        .flatMap(({ trip, cancellations }) =>
          cancellations.map(({ from, to }) => `${trip.trip} ${from}-${to}`),
        )
        .sort(),
  };
}

const update = (trip: object, stopTimeUpdate: object[] = [], rest = {}) => ({
  tripUpdate: { trip, stopTimeUpdate, ...rest },
});
const stop = (stopId: string, clock: string) => ({ stopId, arrival: { time: at(clock) } });

describe('platform changes', () => {
  const moved = update({ tripId: 'T1' }, [
    { stopSequence: 20, stopTimeProperties: { assignedStopId: 'B2' } },
  ]);

  test.each([
    ['its update no longer says so', [update({ tripId: 'T1' }, [{ stopSequence: 20 }])]],
    ['it leaves the feed', []],
  ])('one is made once, and undone when %s', async (_, next) => {
    const live = await railway();
    live.send('07:00', [moved]);
    expect(live.conflicts()).toEqual([expect.stringMatching(/^platform-clash/)]);
    expect(live.send('07:01', [moved]).events).toHaveLength(1);
    live.send('07:02', next);
    expect([live.platform('T1', 1), live.conflicts()]).toEqual([undefined, []]);
    live.send('07:03', [moved]);
    expect(live.platform('T1', 1)).toBe('2');
  });

  test("a feed that names the planned platform leaves a controller's change alone", async () => {
    const live = await railway();
    live.apply([
      { type: 'trip.replatformed', at: toIso(at('07:00')), trip: 'T1', date: MONDAY, call: 1, platform: '3' },
    ]);
    live.send('07:01', [update({ tripId: 'T1' }, [{ stopId: 'B1' }])]);
    expect(live.platform('T1', 1)).toBe('3');
  });
});

describe('extra trips', () => {
  test.each([1, 8])(
    'one with relationship %i keeps its plan, grows, and goes',
    async (scheduleRelationship) => {
      const live = await railway();
      const added = (...stops: object[]) => [update({ tripId: 'N', scheduleRelationship }, stops)];
      live.send('09:00', added(stop('A', '09:10'), stop('B1', '09:20'), stop('C', '09:30')));
      live.send('09:15', added(stop('B1', '09:25'), stop('C', '09:35')));
      expect(live.trip('N')).toMatchObject({ date: MONDAY, stations: ['A', 'B', 'C'] });
      expect(live.trip('N').times[4]).toBe(at('09:30'));
      live.send('09:16', added(stop('B1', '09:25'), stop('C', '09:35'), stop('D', '10:05')));
      expect([live.trip('N').stations, live.conflicts()]).toEqual([['A', 'B', 'C', 'D'], []]);
      live.send('09:17', []);
      expect([live.trip('N'), live.conflicts()]).toEqual([undefined, []]);
    },
  );

  test.each([
    ['copy', {}, { tripProperties: { tripId: 'copy', startDate: '20270104', startTime: '10:00:00' } }],
    ['T1@10:00:00', { startTime: '10:00:00' }, {}],
  ])('%s is the original, shifted', async (id, trip, rest) => {
    const live = await railway();
    const late = [{ stopSequence: 30, arrival: { delay: 60 } }];
    const copy = update({ tripId: 'T1', scheduleRelationship: 'DUPLICATED', ...trip }, late, rest);
    expect(live.send('07:00', [copy]).events.at(-1)).toMatchObject({
      trip: id,
      calls: [{ call: 2, arrival: toIso(at('10:21')) }],
    });
    expect(live.send('07:01', [copy]).events).toHaveLength(1);
    live.send('07:02', [{ ...copy, isDeleted: true }], { incrementality: 'DIFFERENTIAL' });
    expect([live.trip(id), live.trip('T1').times[0]]).toEqual([undefined, at('08:00')]);
  });
});

describe('car numbers', () => {
  const train = (tripId: string, label: string, cars: string[] = []) => ({
    vehicle: {
      trip: { tripId },
      vehicle: { id: `run-${tripId}`, label },
      multiCarriageDetails: cars.map((id) => ({ id })),
    },
  });

  test('cars work the rest of their block, turn with it, move to another, and go', async () => {
    const live = await railway();
    live.send('08:05', [train('T1', '', ['261', '256'])]);
    expect(live.units('T2')).toEqual(['256', '261']);
    expect(live.send('08:25', [train('T2', '8 [256-261]')]).events).toEqual([]);
    live.send('08:26', [train('T2', '8 [256]'), train('T4', '9 [300-261]')]);
    expect([live.units('T2'), live.units('T4'), live.conflicts()]).toEqual([['256'], ['261', '300'], []]);
    live.send('08:27', []);
    expect(['T1', 'T2', 'T4'].flatMap(live.units)).toEqual([]);
    expect(live.send('08:28', []).events).toEqual([]);
  });

  test("a run's id, counted carriages and a known unit's carriages are no units", async () => {
    const assignments = 'date,block_id,vehicle_id\n20270104,X,9547';
    const live = await railway({ 'vehicle_assignments.txt': assignments });
    live.send('08:05', [train('T1', '9547', ['a1', 'b1']), train('T3', '73 []', ['1', '2'])]);
    expect([live.units('T1'), live.units('T3')]).toEqual([['9547'], []]);
    live.send('08:06', [train('T1', '', ['a1', 'b1'])]);
    expect(live.units('T2')).toEqual(['9547']);
  });
});

describe('closed stops', () => {
  const closed = (informedEntity: object[], rest = {}) => ({
    alert: { effect: 'NO_SERVICE', informedEntity, ...rest },
  });

  test.each<[object[], object, string[]]>([
    [[{ stopId: 'B' }], {}, []],
    [[{ stopId: 'B1' }, { stopId: 'B2' }], {}, []],
    [[{ stopId: 'C' }], {}, ['T1 1-2', 'T2 0-1']],
    [[{ stopId: 'C' }], { effect: 'REDUCED_SERVICE' }, []],
    [[{ stopId: 'C' }], { activePeriod: [{ start: at('09:00') }] }, []],
    [[{ stopId: 'C', routeId: 'bus' }], {}, []],
  ])('%j %j cuts %j, until it is withdrawn', async (stops, rest, cuts) => {
    const live = await railway();
    live.send('07:00', [closed(stops, rest)]);
    expect([live.cuts(), live.conflicts()]).toEqual([cuts, []]);
    expect(live.send('07:01', [closed(stops, rest)]).events).toEqual([]);
    live.send('07:02', []);
    expect(live.cuts()).toEqual([]);
  });

  test('one platform is blocked', async () => {
    const live = await railway();
    live.send('07:00', [closed([{ stopId: 'B1' }])]);
    expect(live.conflicts()).toEqual(['platform-clash T1']);
    live.send('07:01', [{ id: 'e1', isDeleted: true }], { incrementality: 'DIFFERENTIAL' });
    expect(live.conflicts()).toEqual([]);
  });
});
