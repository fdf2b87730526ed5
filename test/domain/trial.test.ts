import { expect, test } from 'vitest';
import { decide } from '../../domain/desk/basis.ts';
import { tryEvents } from '../../domain/desk/trial.ts';
import { effectOf } from '../../domain/effect.ts';
import { outAndBack, time } from './railway.ts';

const post = ({ engine }, events) =>
  effectOf(
    decide(
      engine,
      events.map((event) => ({ event })),
      engine.now,
    ),
  );

/** 3020 is late, and the spare 9548 is tried on 3023. */
function tried() {
  const day = outAndBack()
    .send('unit.set', { unit: '9548', station: 'ASD' })
    .train('4000', 'ASD 08:40, UT 09:10', { unit: '9600' })
    .at('08:00')
    .delay('3020', '10 min');
  const assign = day.event('duty.assigned', { duty: 'A1', unit: '9548', after: time('08:30') });
  return { day, trial: tryEvents(day.engine, [assign], day.engine.now, 'try') };
}

test('a trial changes nothing, and holds while only forecasts move', () => {
  const { day, trial } = tried();
  expect(day.lines()).toEqual(['late-turnaround 3020 3023 at ASD']);
  expect(trial.events).toMatchObject([{ id: 'try-1', versions: { A1: 1 } }]);

  day.delay('3020', '12 min');
  expect(post(day, trial.events)).toMatchObject({ rejected: [], closed: [{ id: trial.closed[0].id }] });
});

test.each([
  [
    'the spare has other work',
    (day) => day.send('duty.assigned', { duty: '4000', unit: '9548' }),
    'unit 9548',
  ],
  ['the spare has failed', (day) => day.defect('9548', 'immobile'), 'unit 9548'],
  ['the train is retimed', (day) => day.retime('3023', 0, '08:45'), 'unit 9547'],
  ['the train is cancelled', (day) => day.cancel('3023'), 'unit 9547'],
  ['the line is blocked', (day) => day.block('ASD-BKL', { start: '08:20' }), 'a blockage'],
  ['the train has left', (day) => day.depart('3023', 0, '08:44'), '3023 has left ASD'],
])('a trial is stale once %s', (_, meanwhile, reason) => {
  const { day, trial } = tried();
  meanwhile(day);
  const before = day.conflicts();
  expect(post(day, trial.events).rejected).toEqual([expect.stringContaining(reason)]);
  expect(day.conflicts()).toEqual(before);
});

test('a trial is stale once it would open a critical conflict that it did not', () => {
  const day = outAndBack().train('4000', 'UT 07:50, ASD 08:20', { unit: '9600' }).at('07:00');
  const assign = day.event('duty.assigned', { duty: 'A1', unit: '9600', after: time('08:30') });
  const trial = tryEvents(day.engine, [assign], day.engine.now, 'try');
  day.delay('4000', '60 min');
  expect(post(day, trial.events).rejected).toEqual([expect.stringContaining('would now open')]);
});

test('where one guarded event is rejected, none applies', () => {
  const day = outAndBack().at('07:00');
  const events = [
    day.event('trip.cancelled', { trip: '3020' }),
    day.event('duty.assigned', { duty: 'A1', unit: '9548', versions: { A1: 7 } }),
  ];
  expect(post(day, events).rejected).toEqual([expect.stringContaining('duty A1 has changed')]);
  expect(day.engine.railway.facts.alterations.size).toBe(0);
});

test('a duty that is cut leaves its partner to run alone', () => {
  const day = outAndBack()
    .duty('A2', ['3020', '3023'], { unit: '9548' })
    .at('08:00')
    .defect('9548', 'out-of-service');
  day.send('duty.cut', { duty: 'A2', after: time('08:30') });
  expect(day.lines()).toEqual(['unfit-unit 3020 at UT']);
});

test('what a cut leaves uncovered follows from that decision', () => {
  const day = outAndBack().send('duty.cut', { id: 'split', duty: 'A1', after: time('08:30') });
  expect(day.conflicts()).toMatchObject([
    { kind: 'uncovered-leg', cause: { kind: 'decision', id: 'split' } },
  ]);
});
