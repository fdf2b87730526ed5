import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { copyBuild } from '../faults/build.ts';
import { catchWithout, GUARDS } from '../faults/guards.ts';
import { type Run, SCENARIOS } from '../faults/scenarios.ts';
import { startKafka } from '../servers/kafka.ts';
import { startPostgres } from '../servers/postgres.ts';

// The short run of the fault suite. A scenario throws unless every promise was kept.
let run: Run;

beforeAll(async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'omloop-faults-'));
  const setting = { seed: Number(process.env.OMLOOP_SEED ?? 1), scratch, build: copyBuild(scratch) };
  const size = { kills: 6, rounds: 1, victims: [], malformed: 10_000 };
  run = { ...setting, ...size, brokers: [inject('kafka')], postgres: await startPostgres() };
});

afterAll(async () => {
  await run.postgres.close();
  rmSync(run.scratch, { recursive: true });
});

describe('nothing is lost or repeated', { timeout: 300_000 }, () => {
  test.each(['kills-sqlite', 'kills-postgres', 'outages-sqlite', 'outages-postgres'])(
    'in %s',
    async (name) => {
      const figures = await SCENARIOS[name](run);

      for (const figure of ['records', 'got 202', 'changes']) expect(figures[figure]).toBeGreaterThan(0);
    },
  );

  test('among malformed records and aborted transactions', async () => {
    expect(await SCENARIOS['bad-input'](run)).toMatchObject({ 'dead letters': 10_000 });
  });

  test('when leaders move and a broker restarts', async () => {
    const { brokers, nodes, stop } = await startKafka({ brokers: 2 });
    onTestFinished(stop);

    const figures = await SCENARIOS.brokers({ ...run, brokers, victims: [nodes[1]] });

    expect(figures).toMatchObject({ 'brokers restarted': 1, 'leaders moved': 6 });
  });
});

test.each([
  ['without-offsets', 'every record once'],
  ['without-cursor', 'every seq once'],
  ['without-settling', 'the service ended by itself'],
])('the suite fails %s', async (name, breach) => {
  expect((await catchWithout(GUARDS[name], run))['caught by']).toContain(breach);
});
