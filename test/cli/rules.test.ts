import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { running, runningShuttle } from '../service/running.ts';
import { delay } from '../service/shuttle.ts';

function moduleOf(source) {
  const path = join(scratchFolder(), 'rule.mjs');
  writeFileSync(path, source);
  return path;
}

test('the example rule opens and closes conflicts like any other, and can be filtered on', async () => {
  const { command, conflicts } = await runningShuttle({ ruleModule: ['examples/cleaning-time.mjs'] });
  await command(delay(2));
  expect(await conflicts('kind=no-time-to-clean')).toMatchObject([
    {
      message: 'Unit 9547 lacks 2 min to be cleaned at Amsterdam Centraal.',
      cause: { kind: 'delay', id: '3020' },
    },
  ]);
  expect((await command(delay(0))).closed).toHaveLength(1);
});

test.each([
  ['throws', "throw new Error('no depot')", 'no depot'],
  ['gives half a finding', "return [{ key: 'a' }]", '[0].severity'],
  ['gives nothing', 'return', 'no list of findings'],
])('a rule that %s is unchecked, and the other rules go on', async (_, body, reason) => {
  const ruleModule = [moduleOf(`export default { kind: 'own', timed: true, check() { ${body} } }`)];
  const { command, get } = await runningShuttle({ ruleModule });
  expect(await command(delay(10))).toMatchObject({
    status: 'applied',
    opened: [{ kind: 'late-turnaround' }],
  });
  expect((await get('/api/conflicts')).unchecked).toContainEqual({
    kind: 'own',
    reason: expect.stringContaining(reason),
  });
});

test.each([
  ['export default { kind: "own" }', 'check must be a function'],
  ['export default { kind: "too-long", check: () => [] }', 'there is a rule too-long already'],
  ['export default {', 'cannot load this rule'],
])('%s is refused at the start', async (source, reason) => {
  await expect(running({ ruleModule: [moduleOf(source)] })).rejects.toThrow(reason);
});

test('a rule can be given one severity, or be switched off, which is then said', async () => {
  const { command, get } = await runningShuttle({ rule: ['late-turnaround=minor', 'too-long=OFF'] });
  expect((await command(delay(60))).opened).toMatchObject([{ severity: 'minor' }]);
  expect((await get('/api/conflicts')).unchecked).toContainEqual({
    kind: 'too-long',
    reason: 'The rule is switched off.',
  });
  await expect(running({ rule: { 'to-long': 'off' } })).rejects.toThrow('there is no rule to-long');
});
