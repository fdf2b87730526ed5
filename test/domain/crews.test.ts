import { expect, test } from 'vitest';
import { outAndBack, time } from './railway.ts';

const crew = (day, crewDuty, ...trips) =>
  day.send('crew-duty.set', { crewDuty, legs: trips.map((trip) => ({ trip })) });

test('a sick driver leaves the rest of the duty without one, until relieved', () => {
  const day = crew(outAndBack(), 'M1', '3020', '3023');
  day.at('08:15').send('crew.unavailable', { crewDuty: 'M1' });
  expect(day.lines()).toEqual(['crew-missing 3020 at BKL', 'crew-missing 3023 at ASD']);
  expect(day.conflicts()[1]).toMatchObject({
    cause: { kind: 'crew', id: 'M1' },
    message: '3023 leaves ASD at 08:37 with no driver: that of crew duty M1 is unavailable.',
  });

  expect(crew(day, 'M2', '3023').lines()).toEqual(['crew-missing 3020 at BKL']);
  expect(day.send('crew.available', { crewDuty: 'M1' }).lines()).toEqual([]);
});

test('a delay can push a trip into an absence', () => {
  const day = crew(outAndBack(), 'M1', '3023').send('crew.unavailable', {
    crewDuty: 'M1',
    start: time('09:10'),
  });
  expect(day.lines()).toEqual([]);
  expect(day.delay('3023', '10 min').lines()).toEqual(['crew-missing 3023 at BKL']);
});

test('a trip that loses its driver is a conflict, and one that never had one is unchecked', () => {
  const day = crew(crew(outAndBack(), 'M1', '3023'), 'M1');
  expect(day.lines()).toEqual(['crew-missing 3023 at ASD']);
  expect(day.unchecked()['crew-missing']).toBe('1 of 2 trips has no crew duty.');
});

test('where the plan has no crews, a report names the train', () => {
  const day = outAndBack().send('crew.unavailable', { crewDuty: 'of 3023', legs: [{ trip: '3023' }] });
  expect(day.lines()).toEqual(['crew-missing 3023 at ASD']);
});

test('a report waits for its crew duty', () => {
  const day = outAndBack().send('crew.unavailable', { crewDuty: 'M1' });
  expect(day.outcomes()).toEqual(['waiting: crew duty M1 of 2027-01-04 is not known']);
  expect(crew(day, 'M1', '3023').lines()).toEqual(['crew-missing 3023 at ASD']);
});
