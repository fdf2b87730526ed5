import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Snapshot } from '../../domain/api.ts';
import { linesOf } from '../day.ts';
import { withEnds } from '../ends.ts';
import { inputTopic, reading } from '../kafka.ts';
import { type Served, startServe, untilStored } from '../service.ts';
import { cpuPercentsDuring, cpuSecondsOf } from '../usage.ts';
import { connectionsOf, IDLE_SECONDS, type Site, storeAs, type Table } from './site.ts';

const ROLES = ['leader', 'follower'];

/** How many events go between two comparisons of the open conflicts. By the end of the day, none is open. */
const STRETCH = 40_000;

/** A leader and a follower, both there from the start, over a national day at full speed. */
export function sizePair({ day, brokers, postgres }: Site): Promise<Table> {
  return withEnds(async (ends) => {
    const input = await inputTopic(brokers);
    ends.push(input.close);
    const url = await postgres.freshUrl();
    const pair: Served[] = [];
    for (const role of ROLES) {
      const service = await startServe([...(await storeAs(role, url, postgres)), ...reading(input)]);
      ends.push(service.stop);
      pair.push(service);
    }
    const both = <Each>(read: (service: Served) => Promise<Each>): Promise<Each[]> =>
      Promise.all(pair.map(read));
    const connections = (): Promise<number[]> =>
      Promise.all(ROLES.map((role) => connectionsOf(role, postgres)));

    let compared = 0;
    const compare = async (): Promise<void> => {
      for (const service of pair) await untilStored(service.url, input.sent);
      const [led, followed] = await both(conflictsOf);
      deepStrictEqual(followed, led);
      compared += led.conflicts.length;
    };
    await input.fill(day.plan);
    let nextStop = 0;
    for await (const lines of linesOf(day.live)) {
      if (input.sent >= nextStop) {
        await compare();
        nextStop = input.sent + STRETCH;
      }
      await input.send(lines);
    }
    await compare();
    if (compared === 0) throw new Error('there were no conflicts to compare');

    const rows: Table['rows'] = [
      ['Peak memory, MB', ...(await both((service) => service.megabytes('VmHWM')))],
      ['Memory at the end, MB', ...(await both((service) => service.megabytes('VmRSS')))],
      ['CPU for the start and the day, s', ...(await both(({ pid }) => cpuSecondsOf(pid)))],
      ['Connections at the end', ...(await connections())],
      [
        'CPU when idle, % of a core',
        ...(await cpuPercentsDuring(
          pair.map(({ pid }) => pid),
          () => sleep(1000 * IDLE_SECONDS),
        )),
      ],
      ['Memory when idle, MB', ...(await both((service) => service.megabytes('VmRSS')))],
      ['Connections when idle', ...(await connections())],
    ];

    deepStrictEqual(await both(async ({ status }) => (await status()).role), ROLES, 'the roles changed');
    const [{ store, log }] = await postgres.sql(
      "SELECT pg_database_size(current_database()) AS store, pg_total_relation_size('omloop_commits') AS log",
      url,
    );
    return {
      head: [`A national day of ${input.sent.toLocaleString('en')} events`, 'Leader', 'Follower'],
      rows: [
        ...rows,
        ['Open conflicts compared, all equal', compared],
        ['The store, MB', Number(store) / 1e6],
        ['Of which the log of commits, MB', Number(log) / 1e6],
      ],
    };
  });
}

async function conflictsOf({ url }: Served): Promise<Pick<Snapshot, 'seq' | 'conflicts'>> {
  const { seq, conflicts } = (await (await fetch(`${url}/api/conflicts`)).json()) as Snapshot;
  return { seq, conflicts };
}
