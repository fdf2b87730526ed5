import { expect, test, vi } from 'vitest';
import { emptinessOf } from '../../web/incidents/emptiness.ts';
import { groupIncidents, isAcknowledged, shelvedUntil } from '../../web/incidents/grouping.ts';
import { matcherOf } from '../../web/incidents/matching.ts';
import { keyOf, listRows, SHELF } from '../../web/incidents/rows.ts';
import { LINGER_MILLISECONDS, settle } from '../../web/incidents/steady.ts';
import { titlesOf } from '../../web/incidents/titles.ts';
import { useLive } from '../../web/state/live.ts';

vi.hoisted(() => vi.stubGlobal('navigator', { language: 'en' }));

const date = '2027-01-04';

function conflict(id: string, time: string, more = {}) {
  return {
    id,
    kind: 'late-turnaround',
    severity: 'major' as const,
    date,
    dueAt: `${date}T${time}:00+01:00`,
    station: 'UT',
    trips: ['t1'],
    duties: ['d1'],
    units: ['9547'],
    message: '',
    cause: { kind: 'delay', id },
    ...more,
  };
}

function entry(id: string, time: string, incident = id, shelved = false) {
  return { conflict: conflict(id, time), incident, title: incident, shelved };
}

const order = (slots) => slots.map((slot) => slot.conflict.id).join('');
const [a, b, c] = [entry('a', '08:00'), entry('b', '08:01'), entry('c', '07:30')];
const first = settle([], [b, a], 0, false);

const picture = {
  ...useLive.getState(),
  stations: new Map([['UT', { name: 'Utrecht' }]]),
  units: new Map([['9547', { unitType: 'VIRM' }]]),
  trips: new Map([
    [`${date}/t1`, { number: '3021', line: 'IC30', pieces: [{ duty: 'd2', unitType: 'SLT' }] }],
  ]),
  blockages: new Map([['b1', { from: 'UT', to: 'GD', text: 'tree on the line', incident: 'blockage/b1' }]]),
  defects: new Map([['x', { unit: '9547', incident: 'defect/x' }]]),
} as never;

test('one cause is one incident, with its worst severity and its first due time', () => {
  const cause = { kind: 'storm' };
  const incidents = groupIncidents(
    [conflict('x', '09:00', { cause, severity: 'critical' }), a.conflict, conflict('y', '07:00', { cause })],
    ({ id }) => id,
  );
  expect(incidents).toMatchObject([
    {
      id: 'storm',
      severity: 'critical',
      due: Date.parse(`${date}T06:00Z`) / 1000,
      conflicts: [{ id: 'y' }, { id: 'x' }],
    },
    { id: 'delay/a', severity: 'major' },
  ]);
});

test.each([
  ['blockage', 'b1', 'Tree on the line, Utrecht – GD', 'Tree on the line, Utrecht – GD'],
  ['defect', 'x', 'Defect, unit 9547', 'Storing, treinstel 9547'],
  ['delay', 't1', 'Delay, train 3021', 'Vertraging, trein 3021'],
  ['crew', 'M7', 'Driver unavailable, duty M7', 'Machinist niet beschikbaar, dienst M7'],
  ['strike', 'north', 'Strike north', 'Strike north'],
  ['plan', undefined, 'Faults in the plan', 'Fouten in het plan'],
])('a cause of kind %s has a title', (kind, id, en, nl) => {
  const caused = conflict('a', '08:00', { cause: { kind, id } });
  expect([titlesOf(picture, 'en')(caused), titlesOf(picture, 'nl')(caused)]).toEqual([en, nl]);
});

test('a small change of due time moves no row, but small changes add up', () => {
  const nudged = settle(first, [entry('a', '08:02'), b], 0, false);
  expect(order(nudged)).toBe('ab');
  expect(order(settle(nudged, [entry('a', '08:04'), b], 0, false))).toBe('ba');
});

test('a closed conflict lingers in its place, and opens again there', () => {
  const closed = settle(first, [b], 1000, false);
  expect(listRows(closed, [b], new Set([keyOf(a)])).rows).toMatchObject([
    { id: 'a', open: [] },
    { id: 'a', closed: true },
    { id: 'b' },
  ]);
  expect(settle(closed, [a, b], 2000, false)).toEqual(first);
  expect(order(settle(closed, [b], 1000 + LINGER_MILLISECONDS, false))).toBe('b');
});

test('a held list keeps every row still, and says what waits', () => {
  const entries = [c, entry('b', '07:45')];
  const held = settle(settle(first, entries, 0, true), entries, 60_000, true);
  const { rows, waiting } = listRows(held, entries, new Set());
  expect(rows).toMatchObject([{ id: 'a' }, { id: 'b', open: [entries[1].conflict] }]);
  expect(waiting).toEqual([c.conflict]);
  expect(order(settle(held, entries, 60_000, false))).toBe('cb');
});

test('a new conflict counts at once in a held incident, and waits only for a row of its own', () => {
  const entries = [a, b, entry('c', '09:00', 'a')];
  const held = settle(first, entries, 0, true);
  expect(listRows(held, entries, new Set())).toMatchObject({
    rows: [{ open: [{ id: 'a' }, { id: 'c' }] }, { id: 'b' }],
    waiting: [],
  });
  expect(listRows(held, entries, new Set([keyOf(a)])).waiting).toMatchObject([{ id: 'c' }]);
});

test('what is shelved stands apart, and is announced when it returns to a held list', () => {
  const entries = [{ ...a, shelved: true }, b];
  const slots = settle(first, entries, 0, false);
  expect(listRows(slots, entries, new Set()).rows).toMatchObject([{ id: 'b' }, { type: 'shelf', count: 1 }]);
  expect(listRows(slots, entries, new Set([SHELF])).rows.at(-1)).toMatchObject({ id: 'a' });
  expect(listRows(settle(slots, [a, b], 0, true), [a, b], new Set()).waiting).toEqual([a.conflict]);
});

test('a shelf ends at its time, and rising severity voids both marks', () => {
  const seen = { at: 0, severity: 'major' as const };
  const marks = new Map([['a', { acknowledged: seen, shelved: { ...seen, until: 100 }, notes: [] }]]);
  const worse = conflict('a', '08:00', { severity: 'critical' });
  expect([99, 100].map((now) => shelvedUntil(a.conflict, marks, now))).toEqual([100, undefined]);
  expect(shelvedUntil(worse, marks, 0)).toBeUndefined();
  expect([a.conflict, worse].map((each) => isAcknowledged(each, marks))).toEqual([true, false]);
});

test.each([
  [{ search: ' 302 ' }, true],
  [{ search: '9547' }, true],
  [{ search: '1234' }, false],
  [{ line: 'IC30', station: 'UT', fleet: 'VIRM', kind: 'late-turnaround' }, true],
  [{ line: 'IC3' }, false],
  [{ station: 'GD' }, false],
  [{ fleet: 'SLT' }, false],
  [{ kind: 'too-long' }, false],
])('the filters %o match: %s', (filters, expected) => {
  const all = { line: '', station: '', fleet: '', kind: '', search: '', ...filters };
  expect(matcherOf(all, picture)(a.conflict)).toBe(expected);
});

test.each([
  ['none', {}, {}],
  ['lost', { connection: 'lost' }, {}],
  ['catchingUp', { connection: 'loading' }, {}],
  ['catchingUp', {}, { ready: false }],
  ['catchingUp', {}, { stale: true }],
  ['noData', { trips: new Map() }, {}],
  ['filtered', { conflicts: new Map([['a', a.conflict]]) }, {}],
  ['noneChecked', {}, { unchecked: [{}] }],
  ['noneChecked', {}, { feeds: [{ error: 'no answer' }] }],
])('an empty list is %s with %o and %o', (expected, live, status) => {
  const whole = { ready: true, unchecked: [], feeds: [], ...status };
  expect(emptinessOf({ ...(picture as object), connection: 'live', status: whole, ...live } as never)).toBe(
    expected,
  );
});
