import { expect, test } from 'vitest';
import { partitionOfKey } from '../../pipelines/kafka/kafkajs.ts';
import { routeOf } from '../../pipelines/kafka/routes.ts';

const date = '2027-01-04';

test.each([
  ['trainEvents', { type: 'trip.set', trip: '3020' }, { type: 'trip.delayed', trip: '3020' }],
  [
    'trainEvents',
    { type: 'section.set', from: 'UT', to: 'ASD' },
    { type: 'section.set', from: 'ASD', to: 'UT' },
  ],
  ['trainEvents', { type: 'blockage.set', blockage: 'tree' }, { type: 'blockage.lifted', blockage: 'tree' }],
  ['trainEvents', { type: 'duty.set', duty: 'A1', date, plan: 'v2' }, { type: 'plan.activated', plan: 'v2' }],
  ['materialEvents', { type: 'unit.set', unit: '9547' }, { type: 'unit.located', unit: '9547' }],
  [
    'materialEvents',
    { type: 'defect.reported', defect: 'd', unit: '1' },
    { type: 'defect.cleared', defect: 'd' },
  ],
  [
    'materialEvents',
    { type: 'duty.set', duty: 'B', date },
    { type: 'duties.swapped', duties: ['A', 'B'], date },
  ],
])('%s: %o is not overtaken by %o', (topic, first, second) => {
  expect(routeOf(first)).toEqual([topic, expect.any(String)]);
  expect(routeOf(second)).toEqual(routeOf(first));
});

test("keys fall on the partitions that Kafka's Java client gives them", () => {
  const keys = ['3020', 'UT', '2027-01-04', 'Liège-Guillemins'];

  expect(keys.map((key) => partitionOfKey(key, 1000))).toEqual([522, 982, 431, 33]);
});
