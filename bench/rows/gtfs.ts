import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import { openGtfs } from '../../pipelines/gtfs/plan.ts';
import { sample } from '../../test/samples.ts';
import { runNode, runOmloop } from '../command.ts';
import type { Compare } from '../comparison.ts';
import { CACHE } from '../service.ts';

const FEED = sample('gtfs', 'nmbs-2019', 'gtfs.zip');
const DATE = '2019-06-04';

/** Belgium's zip to a first answer, each side as a fresh process. */
export const compare: Compare = async ({ runs }) => {
  if (!existsSync(FEED)) {
    console.warn(`Row 9 is left out: there is no ${FEED}; set OMLOOP_SAMPLES`);
    return [];
  }
  const program = await installPeer();
  const { events } = await (await openGtfs(FEED)).day(DATE);
  const lengths = events.flatMap((event) => (event.type === 'trip.set' ? event.calls.length : []));
  const read = { trips: lengths.length, calls: lengths.reduce((sum, length) => sum + length) };

  const turns = [];
  for (let run = 0; run < runs; run++) {
    const ours = await runOmloop(['check', '--plan', FEED, '--date', DATE, '--json']);
    const peer = await runNode([program, FEED, DATE]);
    if (JSON.parse(ours.output).input.applied !== events.length)
      throw new Error('the command did not apply the whole day');
    if (!isDeepStrictEqual(JSON.parse(peer.output), read))
      throw new Error(`Omloop read ${JSON.stringify(read)}, and the peer ${peer.output}`);
    turns.push({ ours: ours.seconds, peer: peer.seconds });
  }
  const work = 'A national GTFS zip to the first answer';
  return [
    { row: 9, work, peer: 'The `gtfs` package, in memory', unit: 's', better: 'lower', target: 5, turns },
  ];
};

/** The peer borrows Omloop's SQLite driver, so nothing is compiled. */
async function installPeer(): Promise<string> {
  const folder = join(CACHE, 'gtfs-peer');
  const installed = join(folder, 'installed');
  await cp(join(import.meta.dirname, '../peers/gtfs'), folder, { recursive: true });
  if (!existsSync(installed)) {
    await promisify(execFile)('npm', ['install', '--ignore-scripts', '--no-audit'], { cwd: folder });
    const driver = join(folder, 'node_modules/better-sqlite3');
    await rm(driver, { recursive: true });
    await symlink(join(import.meta.dirname, '../../node_modules/better-sqlite3'), driver);
    await symlink(driver, installed);
  }
  return join(folder, 'day.js');
}
