import { expect, test } from 'vitest';
import { outAndBack, time } from './railway.ts';

function late(minutes) {
  const day = outAndBack().at('07:00').delay('3020', `${minutes} min`);
  const [{ id: conflict }] = day.conflicts();
  return { day, conflict, mark: () => day.engine.marks.conflicts.get(conflict) };
}

test('rising severity voids an acknowledgement and a shelf, and keeps the notes', () => {
  const { day, conflict, mark } = late(8);
  day.send('conflict.acknowledged', { conflict, by: 'north', note: 'Seen' });
  day.send('conflict.shelved', { conflict, until: time('08:00') });
  expect(day.changes()).toEqual([]);

  day.delay('3020', '5 min').delay('3020', '12 min');
  expect(mark()).toMatchObject({ acknowledged: { by: 'north', severity: 'major' }, shelved: {} });

  day.delay('3020', '20 min').delay('3020', '8 min');
  expect(mark()).toMatchObject({ acknowledged: undefined, shelved: undefined, notes: [{ text: 'Seen' }] });
});

test('an acknowledgement outlasts a flap, but not a long absence', () => {
  const { day, conflict, mark } = late(8);
  day.send('conflict.acknowledged', { conflict });
  day.delay('3020', '0 min').at('07:05').delay('3020', '8 min');
  expect(mark().acknowledged).toBeDefined();

  day.delay('3020', '0 min').at('07:30').delay('3020', '8 min');
  expect(mark().acknowledged).toBeUndefined();
});

test.each([
  ['conflict.acknowledged', { severity: 'minor' }, 'has become major'],
  ['conflict.acknowledged', { conflict: 'nothing' }, 'conflict nothing is not known'],
  ['conflict.shelved', { until: time('06:00') }, 'until must lie ahead'],
])('%s with %j is rejected', (type, fields, reason) => {
  const { day, conflict, mark } = late(8);
  expect(day.send(type, { conflict, ...fields }).outcomes()).toEqual([expect.stringContaining(reason)]);
  expect(mark()).toBeUndefined();
});

test("an incident keeps its owner for a shift, and tomorrow's has none", () => {
  const { day } = late(8);
  const owner = () => day.engine.marks.incidents.get('delay/3020')?.owner?.by;
  day.send('incident.taken', { incident: 'delay/3020', by: 'north' });
  day.sweep('09:00').sweep('16:00');
  expect(owner()).toBe('north');
  day.sweep('05:00+1');
  expect(owner()).toBeUndefined();
});
