import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, inject } from 'vitest';
import { startPostgres } from '../servers/postgres.ts';
import { copyBuild } from './build.ts';
import type { Run } from './scenarios.ts';

/** Sets up the run for a file of tests, which can then ask for it. */
export function shortRun(): () => Run {
  let run: Run;

  beforeAll(async () => {
    const scratch = mkdtempSync(join(tmpdir(), 'omloop-faults-'));
    const setting = { seed: Number(process.env.OMLOOP_SEED ?? 1), scratch, build: copyBuild(scratch) };
    const size = { kills: 6, leaderKills: 3, rounds: 1, victims: [], malformed: 10_000 };
    run = { ...setting, ...size, brokers: [inject('kafka')], postgres: await startPostgres() };
  });

  afterAll(async () => {
    await run.postgres.close();
    rmSync(run.scratch, { recursive: true });
  });

  return () => run;
}
