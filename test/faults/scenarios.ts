import { chownSync, statSync } from 'node:fs';
import type { KafkaNode } from '../servers/kafka.ts';
import type { TestPostgres } from '../servers/postgres.ts';
import { sendBadInput } from './bad-input.ts';
import { upsetBrokers } from './brokers.ts';
import { type Disk, withDisk } from './disk.ts';
import { killRepeatedly } from './kills.ts';
import { fullDisk, postgresOutages, SQLITE_OUTAGES, sufferOutages } from './outages.ts';
import { startProxy } from './proxy.ts';
import { runTrial, type Setting } from './trial.ts';
import type { Figures } from './verdict.ts';

/** The servers of a run, and its size. */
export interface Run extends Setting {
  readonly postgres: TestPostgres;
  readonly kills: number;
  /** How often each outage happens. */
  readonly rounds: number;
  /** The outages of PostgreSQL, where not all are wanted. */
  readonly outages?: string[];
  /** The brokers to restart, in turn. */
  readonly victims: KafkaNode[];
  readonly malformed: number;
}

const fillUp = (run: Run, disk: Disk): Promise<Figures> =>
  runTrial(run, (trial) => sufferOutages(trial, [fullDisk(disk)], run.rounds));

export const SCENARIOS = {
  'kills-sqlite': (run: Run) => runTrial(run, (trial) => killRepeatedly(trial, run.kills)),

  'kills-postgres': async (run: Run) =>
    runTrial({ ...run, store: await run.postgres.freshUrl() }, (trial) => killRepeatedly(trial, run.kills)),

  'outages-sqlite': (run: Run) =>
    runTrial(run, (trial) => sufferOutages(trial, Object.values(SQLITE_OUTAGES), run.rounds)),

  async 'outages-postgres'(run: Run) {
    const store = await run.postgres.freshUrl();
    const proxy = await startProxy(run.postgres.port);
    const via = Object.assign(new URL(store), { port: proxy.port }).href;
    const all = postgresOutages(run.postgres, proxy);
    const outages = (run.outages ?? Object.keys(all)).map((name) => all[name]);
    return runTrial({ ...run, store, via }, (trial) => sufferOutages(trial, outages, run.rounds)).finally(
      proxy.close,
    );
  },

  'disk-sqlite': (run: Run) =>
    withDisk(run.scratch, (disk) => fillUp({ ...run, store: `sqlite:${disk.folder}/omloop.db` }, disk)),

  'disk-postgres': (run: Run) =>
    withDisk(run.scratch, async (disk) => {
      const { postgres } = run;
      const { uid, gid } = statSync(postgres.folder);
      chownSync(disk.folder, uid, gid);
      const store = await postgres.freshUrl();
      const database = new URL(store).pathname.slice(1);
      await postgres.sql(`CREATE TABLESPACE small LOCATION '${disk.folder}'`);
      await postgres.sql(`ALTER DATABASE ${database} SET TABLESPACE small`);
      return fillUp({ ...run, store }, disk).finally(async () => {
        await postgres.sql(`DROP DATABASE ${database} WITH (FORCE)`);
        await postgres.sql('DROP TABLESPACE small');
      });
    }),

  'bad-input': (run: Run) => runTrial(run, (trial) => sendBadInput(trial, run.malformed)),

  brokers: (run: Run) => runTrial(run, (trial) => upsetBrokers(trial, run.victims)),
} satisfies Record<string, (run: Run) => Promise<Figures>>;
