import { chownSync, statSync } from 'node:fs';
import type { KafkaNode } from '../servers/kafka.ts';
import type { TestPostgres } from '../servers/postgres.ts';
import { sendBadInput } from './bad-input.ts';
import { upsetBrokers } from './brokers.ts';
import { runCluster } from './cluster.ts';
import { type Disk, withDisk } from './disk.ts';
import { CUTS, FREEZES, failOver, kill } from './failovers.ts';
import { killRepeatedly } from './kills.ts';
import { fullDisk, postgresOutages, SQLITE_OUTAGES, stopInDoubt, sufferOutages } from './outages.ts';
import { type CuttingProxy, startProxy } from './proxy.ts';
import { restartInTurn } from './rolling.ts';
import { runTrial, type Setting, type Trial } from './trial.ts';
import type { Figures } from './verdict.ts';

/** The servers of a run, and its size. */
export interface Run extends Setting {
  readonly postgres: TestPostgres;
  readonly kills: number;
  readonly leaderKills: number;
  /** The moments at which a leader is frozen, where not all are wanted. */
  readonly freezes?: string[];
  /** How often each outage, freeze, cut and rolling restart happens. */
  readonly rounds: number;
  /** The outages of PostgreSQL, where not all are wanted. */
  readonly outages?: string[];
  /** The brokers to restart, in turn. */
  readonly victims: KafkaNode[];
  readonly malformed: number;
}

const SHORT_LEASE = 0.5;

const repeated = <Item>(items: Item[], times: number): Item[] => Array(times).fill(items).flat();

const fillUp = (run: Run, disk: Disk): Promise<Figures> =>
  runTrial(run, (trial) => sufferOutages(trial, [fullDisk(disk)], run.rounds));

async function behindProxy(
  run: Run,
  disturb: (trial: Trial, proxy: CuttingProxy) => Promise<Figures>,
): Promise<Figures> {
  const store = await run.postgres.freshUrl();
  const proxy = await startProxy(run.postgres.port);
  const via = Object.assign(new URL(store), { port: proxy.port }).href;
  return runTrial({ ...run, store, routes: [{ via }] }, (trial) => disturb(trial, proxy)).finally(
    proxy.close,
  );
}

export const SCENARIOS = {
  'kills-sqlite': (run: Run) => runTrial(run, (trial) => killRepeatedly(trial, run.kills)),

  'kills-postgres': async (run: Run) =>
    runTrial({ ...run, store: await run.postgres.freshUrl(), lease: SHORT_LEASE }, (trial) =>
      killRepeatedly(trial, run.kills),
    ),

  'outages-sqlite': (run: Run) =>
    runTrial(run, (trial) => sufferOutages(trial, Object.values(SQLITE_OUTAGES), run.rounds)),

  'outages-postgres': (run: Run) =>
    behindProxy(run, (trial, proxy) => {
      const all = postgresOutages(run.postgres, proxy);
      const outages = (run.outages ?? Object.keys(all)).map((name) => all[name]);
      return sufferOutages(trial, outages, run.rounds);
    }),

  'stop-in-doubt': (run: Run) => behindProxy(run, stopInDoubt),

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

  'leader-kills': (run: Run) =>
    runCluster(run, { lease: SHORT_LEASE }, (trial, links) =>
      failOver(trial, links, repeated([kill], run.leaderKills)),
    ),

  'leader-frozen'(run: Run) {
    const freezes = (run.freezes ?? Object.keys(FREEZES)).map((name) => FREEZES[name]);
    // With this deadline no timeout of the server ends the frozen transaction: the successor has to.
    return runCluster(run, { lease: 1, deadline: 600 }, (trial, links) =>
      failOver(trial, links, repeated(freezes, run.rounds)),
    );
  },

  'leader-cut-off': (run: Run) =>
    runCluster(run, { lease: 1, deadline: 2 }, (trial, links) =>
      failOver(trial, links, repeated(Object.values(CUTS), run.rounds)),
    ),

  // The lease outlasts the suite's patience, so each leader has to hand it over.
  'rolling-restart': (run: Run) =>
    runCluster(run, { lease: 600 }, (trial) => restartInTurn(trial, run.rounds)),
} satisfies Record<string, (run: Run) => Promise<Figures>>;
