import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { topicNames } from '../../pipelines/kafka/index.ts';
import { baseOf } from '../../src/networks/paths.ts';
import { withEnds } from '../ends.ts';
import { type InputTopic, inputTopic, reading } from '../kafka.ts';
import { PACE, PROBE_PLAN, type Probes, startProbes } from '../probes.ts';
import { startServe, untilStored } from '../service.ts';
import { percentile } from '../statistics.ts';
import { childrenOf, cpuPercentsDuring, type Memory, megabytesOf } from '../usage.ts';
import { connectionsOf, IDLE_SECONDS, type Site, storeAs, type Table } from './site.ts';

/** A little over a national day's mean. */
const FLOW = { eventsPerSecond: 3, seconds: 10 };
const PROBE_SECONDS = { warmUp: 3, calm: 5 };

const sum = (figures: readonly number[]): number => figures.reduce((total, figure) => total + figure, 0);

/** One node that leads many networks, each with a national plan. */
export function sizeNetworks({ day, brokers, postgres }: Site, count: number): Promise<Table> {
  return withEnds(async (ends) => {
    const prefix = `bench-${randomUUID()}`;
    const names = Array.from({ length: count }, (_, index) => `n${index}`);
    const inputs = await Promise.all(names.map((name) => inputTopic(brokers, `${prefix}-${name}`)));
    ends.push(...inputs.map(({ close }) => close));
    const store = await storeAs('node', await postgres.freshUrl(), postgres);
    const node = await startServe([...store, ...reading({ brokers, prefix }), '--networks', names.join()]);
    ends.push(node.stop);
    const stored = (index: number): Promise<unknown> =>
      untilStored(node.url + baseOf(names[index]), inputs[index].sent);
    for (const input of inputs) await input.fill(day.plan);
    await inputs[0].send(PROBE_PLAN);
    for (const index of names.keys()) await stored(index);

    const pids = [node.pid, ...(await childrenOf(node.pid))];
    const megabytes = async (figure: Memory): Promise<number> =>
      sum(await Promise.all(pids.map((pid) => megabytesOf(pid, figure))));
    const live = (await readFile(day.live, 'utf8')).trimEnd().split('\n');
    const idle = await cpuPercentsDuring(pids, () => sleep(1000 * IDLE_SECONDS));
    const idleConnections = await connectionsOf('node', postgres);
    const flowing = await cpuPercentsDuring(pids, () =>
      flow(inputs, live.splice(0, FLOW.eventsPerSecond * FLOW.seconds)),
    );
    for (const index of names.keys()) await stored(index);
    const rows: Table['rows'] = [
      ['Memory of all processes, MB', await megabytes('VmRSS')],
      ['The same, with shared pages counted once', await megabytes('Pss')],
      ['Memory of the front process, MB', await node.megabytes('VmRSS')],
      ['CPU when idle, % of a core', sum(idle)],
      [`CPU at ${FLOW.eventsPerSecond} events a second each, % of a core`, sum(flowing)],
      ['Connections when idle', idleConnections],
      ['Connections under that flow', await connectionsOf('node', postgres)],
    ];

    const probes = await startProbes(inputs[0], topicNames(inputs[0].prefix).conflicts);
    ends.push(probes.close);
    await probes.time(alone(PROBE_SECONDS.warmUp));
    const calm = await probes.time(alone(PROBE_SECONDS.calm));
    // Sending the flood would hold up this process's subscriber, so the probes start once it is on the broker.
    while (live.length > 0) await inputs[1].send(live.splice(0, 2000));
    const flooded = await timeUntil(stored(1), probes);
    return {
      head: [`${count} networks on one node`, 'Figure'],
      rows: [...rows, ...latencies('all quiet', calm), ...latencies('a flood in another', flooded)],
    };
  });
}

async function flow(inputs: readonly InputTopic[], lines: readonly string[]): Promise<void> {
  for (const line of lines)
    await Promise.all([sleep(1000 / FLOW.eventsPerSecond), ...inputs.map((input) => input.send([line]))]);
}

/** Probes with no other events. */
function alone(seconds: number): string[][] {
  return Array.from({ length: seconds * PACE.sendsPerSecond }, () => []);
}

async function timeUntil(end: Promise<unknown>, probes: Probes): Promise<number[]> {
  let hasEnded = false;
  function* sends(): Iterable<string[]> {
    while (!hasEnded) yield [];
  }
  const [times] = await Promise.all([
    probes.time(sends()),
    end.finally(() => {
      hasEnded = true;
    }),
  ]);
  if (times.length < PACE.sendsPerSecond) throw new Error('the flood was over within a second');
  return times;
}

function latencies(when: string, times: readonly number[]): Table['rows'] {
  return [0.5, 0.99].map((share) => [
    `A probe in one network, ${when}: p${100 * share}, ms`,
    percentile(times, share),
  ]);
}
