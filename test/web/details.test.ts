import { expect, test } from 'vitest';
import { tripDetails } from '../../domain/desk/details.ts';
import { DATE, railway } from '../domain/railway.ts';

const double = (front?, rear?) =>
  railway()
    .trip('10', 'UT 08:00, BKL 08:10, ASD 08:30-08:35, BKL 08:55')
    .duty('A', [{ trip: '10', position: front }], { unit: '1' })
    .duty('B', [{ trip: '10', position: rear }], { unit: '2' });

const trainsOf = (day) => tripDetails(day.engine.railway, `${DATE}/10`)?.trains;

test('a train is drawn again where it reverses, with its faulty cab at the other end', () => {
  const day = double(1, 2)
    .defect('1', 'not-leading', { cab: 'B' })
    .send('unit.oriented', { unit: '1', cab: 'A', trip: '10' });
  expect(trainsOf(day)).toMatchObject([
    {
      from: 0,
      to: 2,
      ordered: true,
      units: [{ unit: '1', front: 'A', rear: 'B', faulty: ['B'] }, { unit: '2' }],
    },
    { from: 2, to: 3, ordered: true, units: [{ unit: '2' }, { unit: '1', front: 'B', rear: 'A' }] },
  ]);
});

test('an order that nobody gave is unknown', () => {
  expect(trainsOf(double())).toMatchObject([{ ordered: false }, { ordered: false }]);
});
