import { expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';
import { restarted } from './restarted.ts';

test('the halves of a leg join again wherever the duty lists it', () => {
  const day = railway()
    .trip('1', 'UT 08:00, BKL 08:11, ASD 08:27')
    .trip('0', 'ASD 07:00, UT 07:30')
    .duty('A1', ['1', '0'], { unit: '9547' })
    .defect('9547', 'immobile');

  day.send('duty.assigned', { duty: 'A1', unit: '9547', after: time('08:11') });

  expect(day.lines()).toEqual(['unfit-unit 0 at ASD', 'unfit-unit 1 at UT']);
});

test('a report from before a retiming keeps its clock time when it arrives after it', () => {
  const day = outAndBack().at('07:55').retime('3020', 'UT', '08:04');

  expect(day.at('07:50').delay('3020', '4 min').lines()).toEqual([]);
});

test('coupled duties of one name and two dates keep their order over a restart', () => {
  const date = '2027-01-05';
  const day = railway()
    .send('unit-type.set', { unitType: 'ICM3', family: 'ICM' })
    .send('unit-type.set', { unitType: 'SLT6', family: 'SLT' })
    .trip('1', 'UT 00:10+1, ASD 00:37+1', { date })
    .duty('A1', [{ trip: '1', date }], { unitType: 'ICM3' })
    .duty('A1', ['1'], { date, unitType: 'SLT6' });

  expect(restarted(day.engine).changes).toEqual([]);
});

test('a reinstatement that is older than the last update of a feed does not undo it', () => {
  const day = outAndBack();
  const update = { trip: '3020', source: 'feed', cancelled: [{ from: 'BKL' }] };
  day.at('07:00').send('trip.updated', update).at('07:02').send('trip.updated', update);

  day.at('07:01').send('trip.reinstated', { trip: '3020' });

  expect(day.lines()).toEqual(['location-break 3020 3023 at ASD']);
});

test('the actuals of an update count, even when a newer update came first', () => {
  const day = outAndBack().at('08:12').send('trip.updated', { trip: '3020', source: 'feed', calls: [] });

  day
    .at('08:11')
    .send('trip.updated', { trip: '3020', source: 'feed', calls: [{ call: 'UT', departed: time('08:10') }] });

  expect(day.shortfalls()).toEqual({ '3023': '6 min' });
});

test('coupled duties of one name and two dates each have their conflict', () => {
  const date = '2027-01-05';
  const day = railway()
    .trip('1', 'UT 00:10+1, ASD 00:37+1', { date })
    .duty('A1', [{ trip: '1', date }], { unit: '9547' })
    .duty('A1', ['1'], { date, unit: '9548' });

  day.defect('9547', 'immobile').defect('9548', 'immobile', { defect: 'doors' });

  expect(day.lines()).toEqual(['unfit-unit 1 at UT', 'unfit-unit 1 at UT']);
});

test('a short start stays when the feed drops the stops that are behind the train', () => {
  const day = outAndBack();
  const update = { trip: '3020', source: 'feed', calls: [{ call: 'ASD', arrival: time('08:27') }] };
  day.at('07:00').send('trip.updated', { ...update, cancelled: [{ to: 'BKL' }] });

  day.at('08:15').send('trip.updated', update);

  expect(day.engine.railway.runs.get('2027-01-04/3020').pieces.map(({ from }) => from)).toEqual([1]);
});

test('a feed that repeats itself does not outrank a report made in between', () => {
  const update = { trip: '3020', source: 'feed', calls: [{ call: 'BKL', arrival: time('08:11') }] };
  const day = outAndBack().at('07:50').send('trip.updated', update).at('07:51').delay('3020', '10 min');

  day.at('07:52').send('trip.updated', update);

  expect(day.shortfalls()).toEqual({ '3023': '6 min' });
});

test('a wrong stamp that came before any trip does not hold the event clock', () => {
  const day = railway().send('unit.located', { unit: '1', station: 'UT', at: '2072-01-04T04:00:00+01:00' });

  expect(day.trip('1', 'UT 08:00, ASD 08:27').lines()).toEqual(['uncovered-leg 1 at UT']);
});
