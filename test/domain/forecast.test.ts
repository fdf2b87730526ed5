import { describe, expect, test } from 'vitest';
import { outAndBack, railway, time } from './railway.ts';

describe('knock-on', () => {
  test('a delay shrinks by the slack of each turn', () => {
    const day = railway({ minTurnaround: '6 min' })
      .trip('3020', 'UT 08:00, ASD 08:27')
      .trip('3023', 'ASD 08:37, UT 09:04')
      .trip('3024', 'UT 09:13, ASD 09:40')
      .duty('A1', ['3020', '3023', '3024']);

    expect(day.delay('3020', '10 min').shortfalls()).toEqual({ '3023': '6 min', '3024': '3 min' });
  });

  test('a wait stops at the next cancelled hop', () => {
    const day = outAndBack()
      .trip('3023', 'ASD 08:37, AC 08:45, BKL 08:53, UT 09:04')
      .trip('3024', 'UT 09:10, ASD 09:37')
      .duty('A1', ['3020', { trip: '3023', to: 'AC' }])
      .duty('A2', [{ trip: '3023', from: 'AC' }, '3024'])
      .delay('3020', '10 min');
    expect(day.shortfalls()).toEqual({ '3023': '6 min', '3024': '6 min' });

    expect(day.cancel('3023', { from: 'AC', to: 'BKL' }).shortfalls()).toEqual({ '3023': '6 min' });
  });

  test('an actual replaces older reports of earlier moments, but not a worse one still ahead', () => {
    const recovered = outAndBack().delay('3020', '10 min').depart('3020', 'UT', '08:01');
    const heldAhead = outAndBack().delay('3020', '10 min', { call: 'ASD' }).depart('3020', 'UT', '08:01');

    expect(recovered.shortfalls()).toEqual({});
    expect(heldAhead.shortfalls()).toEqual({ '3023': '6 min' });
  });
});

describe('retiming', () => {
  test('accepts a wait, and ends its conflict', () => {
    const day = outAndBack().delay('3020', '10 min');

    expect(day.retime('3023', 'ASD', '08:41').shortfalls()).toEqual({ '3023': '2 min' });
    expect(day.conflicts()[0].dueAt).toBe(time('08:41'));
    expect(day.retime('3023', 'ASD', '08:43').changes()).toEqual(['resolved late-turnaround']);
  });

  test('absorbs the delay that it accepts', () => {
    const day = outAndBack().at('07:50').delay('3020', '8 min').at('07:55').retime('3020', 'UT', '08:08');

    expect(day.shortfalls()).toEqual({ '3023': '4 min' });
  });

  test('is what later delays count from', () => {
    const day = outAndBack().retime('3020', 'UT', '08:04').at('07:55').delay('3020', '3 min');

    expect(day.shortfalls()).toEqual({ '3023': '3 min' });
  });

  test('can plan a unit in two places', () => {
    expect(outAndBack().retime('3020', 'BKL', '08:22').lines()).toEqual(['double-booking 3020 3023 at ASD']);
  });

  test('cannot make a train leave before it arrives', () => {
    expect(outAndBack().retime('3020', 'BKL', '08:10').outcomes()).toEqual([
      'rejected: trip.retimed: departure is before the planned arrival at BKL',
    ]);
  });

  test('outlasts the same plan sent again, but not a changed one', () => {
    const day = outAndBack().delay('3020', '10 min').retime('3023', 'ASD', '08:43').at('06:00');

    expect(day.trip('3023', 'ASD 08:37, BKL 08:53, UT 09:04').shortfalls()).toEqual({});
    expect(day.trip('3023', 'ASD 08:37, BKL 08:53, UT 09:05').shortfalls()).toEqual({ '3023': '6 min' });
  });
});

describe('trip.updated', () => {
  const update = (day, fields) => day.send('trip.updated', { trip: '3020', source: 'feed', ...fields });
  const expecting = (call, arrival) => ({ calls: [{ call, arrival: time(arrival) }] });

  test('a prediction carries on to later calls', () => {
    expect(update(outAndBack(), expecting('BKL', '08:21')).shortfalls()).toEqual({ '3023': '6 min' });
  });

  test('replaces the predictions and cancellations of its source', () => {
    const day = update(outAndBack(), { ...expecting('BKL', '08:21'), cancelled: [{ from: 'BKL' }] });
    expect(day.lines()).toEqual(['location-break 3020 3023 at ASD']);

    expect(update(day.at('07:00'), { calls: [] }).lines()).toEqual([]);
  });

  test('leaves alone what another source said', () => {
    const day = outAndBack().delay('3020', '10 min', { source: 'desk' });

    expect(update(day.at('07:00'), { calls: [] }).shortfalls()).toEqual({ '3023': '6 min' });
  });

  test('is superseded by a newer one that came first', () => {
    const day = update(outAndBack().at('07:10'), expecting('ASD', '08:37'));

    expect(update(day.at('07:00'), expecting('ASD', '08:27')).outcomes()).toEqual(['superseded']);
    expect(day.shortfalls()).toEqual({ '3023': '6 min' });
  });

  test('a trip that leaves the feed loses its predictions, and keeps what has happened', () => {
    const calls = [
      { call: 'UT', departed: time('08:06') },
      { call: 'ASD', arrival: time('08:40') },
    ];
    const day = update(outAndBack().at('08:07'), { calls });
    expect(day.shortfalls()).toEqual({ '3023': '9 min' });

    expect(update(day.at('08:08'), {}).shortfalls()).toEqual({ '3023': '2 min' });
  });

  test('can predict a recovery from its own actuals', () => {
    const calls = [
      { call: 'UT', departed: time('08:10') },
      { call: 'ASD', arrival: time('08:33') },
    ];

    expect(update(outAndBack().at('08:11'), { calls }).shortfalls()).toEqual({ '3023': '2 min' });
  });
});
