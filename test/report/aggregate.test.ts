import { expect, test } from 'vitest';
import { BY_DAY } from '../../mapstore/tables.ts';
import { BANDS } from '../../pipelines/figures/tally.ts';
import { aggregate } from '../../pipelines/report/aggregate.ts';
import { RESOLVE_MINUTES, SECTIONS } from '../../pipelines/report/report.ts';
import { cutsAmong } from '../../pipelines/report/undone.ts';
import { applied, archiveWith, commit, DAY, NEXT } from './archived.ts';

const byKind = ({ rows }) => rows.events.filter(([facet]) => facet === 'kind').map((row) => row.slice(1));

test("the store's tables have the columns of the sections, and the bands are the desk's", () => {
  for (const [name, { dimensions, measures }] of Object.entries(SECTIONS))
    expect(BY_DAY[name].columns).toEqual(['day', 'seq', ...dimensions, ...measures]);
  expect([0, ...RESOLVE_MINUTES.map((minutes) => 60 * minutes)]).toEqual(BANDS);
});

test('figures at their edges, the same from the files and from a copy', async () => {
  const change = (status, seconds?) => ['change', { type: 'clash', status, seconds, cause: 'delay' }];
  const defect = (status) => applied({ type: 'defect.reported', status, unitType: 'ICM4' });
  const { archive, reportsOn } = await archiveWith(
    commit(
      'a',
      1,
      `${DAY}T08:00`,
      ...[-60, 179.9, 180, 299, 300].map((seconds) => ['arrival', { station: 'UT', seconds }]),
      ...['opened', 'updated', 'resolved'].map((status) => change(status)),
      ...[-5, 119, 120, 3600].map((seconds) => change('resolved', seconds)),
      change('overtaken', 50),
      ...['waiting', 'applied', 'superseded', 'rejected'].map(defect),
      ['decision', { type: 'duty.cut', status: 'applied', line: '30' }],
    ),
    commit('a', 2, `${DAY}T10:30`, applied({ line: '30' })),
  );

  const [report] = await reportsOn(DAY);

  const [first, last] = ['08:00', '10:30'].map((clock) => Date.parse(`${DAY}T${clock}Z`) / 1000);
  expect(report).toEqual({
    day: DAY,
    state: 'running',
    coverage: { first, last, hours: 2 },
    undone: 0,
    rows: {
      punctuality: [[null, 'UT', 5, 2, 4, 959]],
      conflicts: [['clash', null, null, null, 'delay', 1, 5, 1, 3, 3839, 1, 2, 2, 2, 2]],
      defects: [['ICM4', 1]],
      decisions: [['duty.cut', '30', null, null, null, 1, 0, 0, 0]],
      events: [
        ['cause', null, 2, 1, 1, 1],
        ['kind', 'defect.reported', 1, 1, 1, 1],
        ['kind', 'trip.delayed', 1, 0, 0, 0],
        ['line', '30', 1, 0, 0, 0],
        ['line', null, 1, 1, 1, 1],
        ['station', null, 2, 1, 1, 1],
        ['unit_type', 'ICM4', 1, 1, 1, 1],
        ['unit_type', null, 1, 0, 0, 0],
      ],
    },
  });
  expect(await Array.fromAsync(aggregate(archive, undefined, [DAY]))).toEqual([report]);
});

test('the parts of a long copy add up', async () => {
  const page = Array.from({ length: 1000 }, (_, index) => applied({ line: `${index % 2}` })[1]);
  const archive = {
    days: async () => [DAY],
    read: async function* ({ kind }) {
      if (kind === 'event') yield* Array(101).fill(page);
    },
  };
  const [{ rows }] = await Array.fromAsync(aggregate(archive, undefined, [DAY]));
  expect(rows.events.filter(([facet]) => facet === 'line')).toEqual([
    ['line', '0', 50_500, 0, 0, 0],
    ['line', '1', 50_500, 0, 0, 0],
  ]);
});

test('a day is over once there is a later one', async () => {
  const { reportsOn } = await archiveWith(commit('a', 1, `${DAY}T08:00`), commit('a', 2, '2027-01-06T08:00'));
  const reports = await reportsOn(DAY, NEXT, '2027-01-06', '2027-01-07');
  expect(reports.map(({ state }) => state)).toEqual(['over', 'empty', 'running', 'empty']);
});

test('what a restore on a later day undid is left out, whichever days are asked for', async () => {
  const line = Object.entries({ "o'ld": 1, new: 3 });
  const term = ['term', { body: JSON.stringify({ stream: 'new', batch: 3, began: 1, born: 0, line }) }];
  const { reportsOn } = await archiveWith(
    ...[1, 2, 3, 4].map((batch) => commit("o'ld", batch, `${DAY}T0${batch}:00`, applied())),
    commit('new', 3, '2027-01-06T08:00', term, applied(), applied()),
  );

  const [alone] = await reportsOn(DAY);
  const [together, , later] = await reportsOn(DAY, NEXT, '2027-01-06');

  expect([alone.undone, alone.coverage.hours, byKind(alone)]).toEqual([2, 2, [['trip.delayed', 2, 0, 0, 0]]]);
  expect(together).toEqual(alone);
  expect([later.undone, byKind(later)]).toEqual([0, [['trip.delayed', 2, 0, 0, 0]]]);
});

// Each stream is named by its line: `a1 b50` is stream b, which left a at batch 50. Terms come a second apart.
test.each([
  ['a restart', ['a1', 'a1'], {}],
  ['a restore', ['a1', 'a1 b50'], { a: 50 }],
  ['the same backup twice', ['a1', 'a1 b50', 'a1 c50'], { a: 50, b: 50 }],
  ['an older backup next', ['a1', 'a1 b50', 'a1 c20'], { a: 20, b: 50 }],
  ['a newer backup next', ['a1', 'a1 b20', 'a1 c50'], { a: 50, b: 20 }],
  ['two promotions', ['a1', 'a1 b20', 'a1 b20 c50'], { a: 20, b: 50 }],
  ['a new store, and a restore of that', ['a1', 'b1', 'b1 c50'], { b: 50 }],
  ['a restore, and then a new store', ['a1', 'a1 b50', 'c1'], { a: 50 }],
  ['a new store, and a restore of the old', ['a1', 'b1', 'a1 c50'], { a: 50, b: 1 }],
  ['a new store, and the old one again', ['a1', 'b1', 'a1'], { b: 1 }],
  ['a restore, and the old store again', ['a1', 'a1 b50', 'a1'], { b: 50 }],
])('the cuts after %s', (_, lines, cuts) => {
  const terms = lines.map((text, began) => {
    const line = text.split(' ').map((part) => [part[0], Number(part.slice(1))]);
    const [stream, batch] = line.at(-1);
    return { stream, batch, line, began, born: lines.indexOf(text.split(' ')[0]) };
  });
  expect(Object.fromEntries(cutsAmong(terms))).toEqual(cuts);
});
