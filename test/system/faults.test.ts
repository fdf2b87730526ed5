import { describe, expect, onTestFinished, test } from 'vitest';
import { catchWithout, GUARDS } from '../faults/guards.ts';
import { SCENARIOS } from '../faults/scenarios.ts';
import { shortRun } from '../faults/short-run.ts';
import { startKafka } from '../servers/kafka.ts';

// The short run of the fault suite. A scenario throws unless every promise was kept.
const run = shortRun();

describe('nothing is lost or repeated', { timeout: 300_000 }, () => {
  test.each(['kills-sqlite', 'kills-postgres', 'outages-sqlite', 'outages-postgres'])(
    'in %s',
    async (name) => {
      const figures = await SCENARIOS[name](run());

      for (const figure of ['records', 'got 202', 'changes']) expect(figures[figure]).toBeGreaterThan(0);
    },
  );

  test('when it is stopped while a commit is in doubt', async () => {
    expect(await SCENARIOS['stop-in-doubt'](run())).toMatchObject({ 'of which stored': 1 });
  });

  test('among malformed records and aborted transactions', async () => {
    expect(await SCENARIOS['bad-input'](run())).toMatchObject({ 'dead letters': 10_000 });
  });

  test('when leaders move and a broker restarts', async () => {
    const { brokers, nodes, stop } = await startKafka({ brokers: 2 });
    onTestFinished(stop);

    const figures = await SCENARIOS.brokers({ ...run(), brokers, victims: [nodes[1]] });

    expect(figures).toMatchObject({ 'brokers restarted': 1, 'leaders moved': 6 });
  });
});

test.each([
  ['without-offsets', 'every record once'],
  ['without-cursor', 'every seq once'],
  ['without-settling', 'answers hold'],
])('the suite fails %s', async (name, breach) => {
  expect((await catchWithout(GUARDS[name], run()))['caught by']).toContain(breach);
});
