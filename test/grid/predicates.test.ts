import { expect, test } from 'vitest';
import { and, not, or, parseWhere, QueryError } from '../../grid/index.ts';
import { keysOf, trainGrid } from './trains.ts';

const { trains } = trainGrid({
  a: { line: 'IC 3000', carriages: 4, stops: ['UT', 'ASD'], empty: false, start: 0, finish: 10 },
  b: { line: 'IC 3000', carriages: 8, stops: ['UT', "'s-H"], empty: true, start: 20, finish: 30 },
  c: { line: 'S (1.5)', carriages: 3, stops: [] },
  d: { line: '7400' },
  e: {},
});
const { line, carriages, stop, isEmpty } = trains.where;
const found = (sql) => keysOf(trains, parseWhere(sql)).join('');

test.each([
  ["line = 'IC 3000' AND carriages > 4", and(line.is('=', 'IC 3000'), carriages.is('>', 4)), 'b'],
  ['carriages <= 3 OR isEmpty', or(carriages.is('<=', 3), isEmpty.is('=', true)), 'bc'],
  ['4 < carriages', carriages.is('>', 4), 'b'],
  ['carriages BETWEEN -1 AND 4.5', carriages.between(-1, 4.5), 'ac'],
  ["stop IN ('ASD', '''s-H')", stop.in(['ASD', "'s-H"]), 'ab'],
  ["stop IN ('ASD')", stop.in(['ASD']), 'a'],
  ["line LIKE 'I_ %0'", line.like('I_ %0'), 'ab'],
  ["line LIKE '%(1.5)'", line.like('%(1.5)'), 'c'],
  ["line LIKE '7.00'", line.like('7.00'), ''],
  ['line = 7400', line.is('=', '7400'), 'd'],
  ['ISEMPTY = false', isEmpty.is('=', false), 'a'],
  ['stop IS NULL', stop.isNull(), 'cde'],
  ['carriages IS NOT NULL', not(carriages.isNull()), 'abc'],
])('%s, as text and from the builder', (sql, built, keys) => {
  expect([found(sql), keysOf(trains, built).join('')]).toEqual([keys, keys]);
});

test.each([
  ['carriages <> 4', 'bc'],
  ['NOT carriages = 4', 'bc'],
  ['carriages NOT IN (3, 4)', 'b'],
  ['carriages NOT BETWEEN 3 AND 4', 'b'],
  ["line NOT LIKE 'IC%'", 'cd'],
  ["carriages = 4 OR line = '7400'", 'ad'],
  ["NOT (carriages = 4 AND line = 'IC 3000')", 'bcd'],
  ["NOT (carriages = 4 OR line = 'IC 3000')", 'c'],
])('a missing field is neither true nor false in %s', (sql, keys) => {
  expect(found(sql)).toBe(keys);
});

test('AND binds more tightly than OR', () => {
  expect(found('carriages = 3 OR carriages = 8 AND isEmpty')).toBe('bc');
  expect(found('(carriages = 3 OR carriages = 8) AND isEmpty')).toBe('b');
});

test.each([
  ["stop = 'ASD' AND line = 'IC 3000'", 'hash index on stop: 1 of 5 entries'],
  ['carriages >= 4', 'sorted index on carriages: 2 of 5 entries'],
  ['start <= 5 AND finish >= 5', 'interval index on start, finish: 1 of 5 entries'],
  ["line = '7400' OR carriages = 8", 'hash index on line and sorted index on carriages: 2 of 5 entries'],
  ["line = '7400' OR isEmpty", 'full scan: 5 of 5 entries'],
])('explain names the index for %s', (sql, words) => {
  expect(trains.explain(parseWhere(sql))).toBe(words);
});

test.each([
  ['colour = 1', 'there is no field colour; the fields are line, carriages'],
  ["carriages = 'many'", 'carriages takes a number, not "many"'],
  ['line = IC', "text goes in 'single quotes'"],
  ['line = NULL', 'IS NULL'],
  ['carriages >', 'ends too soon'],
  ['carriages > > 3', 'at character 13'],
  ['carriages + 1 = 4', 'must name one field'],
  ["line ILIKE 'ic%'", 'ILIKE is not supported'],
  ['lower(line)', 'not a condition'],
  ['carriages = 1; carriages = 2', 'at character 14'],
  [`line = '${'x'.repeat(4000)}'`, 'at most 4000 characters'],
])('bad predicate %# is refused with its cause', (sql, cause) => {
  expect(() => found(sql)).toThrow(QueryError);
  expect(() => found(sql)).toThrow(cause);
});

test.each([
  ['brackets', `${'('.repeat(1990)}carriages = 8${')'.repeat(1990)}`],
  ['negations', `${'NOT ('.repeat(660)}carriages = 8${')'.repeat(660)}`],
  ['alternations', `${'isEmpty AND (start = 9 OR ('.repeat(130)}carriages = 8${'))'.repeat(130)}`],
  ['wildcards', `isEmpty AND line NOT LIKE '${'%_'.repeat(1900)}'`],
])('as many %s as fit are understood', (_, sql) => {
  expect(found(sql)).toBe('b');
});
