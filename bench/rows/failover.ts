import { setTimeout as sleep } from 'node:timers/promises';
import { topicNames } from '../../pipelines/kafka/index.ts';
import { startKafka } from '../../test/servers/kafka.ts';
import { startPostgres } from '../../test/servers/postgres.ts';
import type { Compare, Comparison } from '../comparison.ts';
import { linesOf } from '../day.ts';
import { type Ends, withEnds } from '../ends.ts';
import { createTopic, type InputTopic, inputTopic, reading } from '../kafka.ts';
import { installJava } from '../peers/java.ts';
import { type Instance, startForward, TUNED } from '../peers/streams/forward.ts';
import { linesIn, PROBE_PLAN, sendsFrom, startProbes } from '../probes.ts';
import { startServe, untilStored } from '../service.ts';

/** The flow goes on after the kill until the output does, for so long at most. */
const SECONDS = { beforeKill: 2, afterKill: 10, toPairUp: 60 };

/** The least session timeout that a broker allows by default, and Omloop's default lease. */
const SESSION_MILLISECONDS = { least: 6000, asOurLease: 2000 };

const BROKER = [
  `group.min.session.timeout.ms=${SESSION_MILLISECONDS.asOurLease}`,
  // By default, the killed peer's open transaction would hold up subscribers for as much as 10 s more.
  'transaction.abort.timed.out.transaction.cleanup.interval.ms=100',
];

/** With several small batches in flight at the start of a transaction, the broker refuses them as out of order. */
const FOR_A_BACKLOG = ['batch.size=500000', 'max.in.flight.requests.per.connection=1'];

interface Side {
  /** Starts a second instance, and waits until one leads and the other is ready to take over. */
  pairUp(): Promise<void>;
  /** Sends the lines, kills the leader meanwhile, and gives the seconds until an event sent after that comes out. */
  outage(lines: readonly string[]): Promise<number>;
}

/** `omloop serve` on PostgreSQL with a follower, against two instances of Kafka Streams with no state to restore. */
export const compare: Compare = (bench) =>
  withEnds(async (ends) => {
    const { plan, live } = await bench.day(1);
    await installJava('streams');
    const { brokers, stop } = await startKafka({ properties: BROKER });
    ends.push(stop);
    const postgres = await startPostgres();
    ends.push(postgres.close);
    const store = await postgres.freshUrl();

    const streams = (session: number) => (input: InputTopic) =>
      startForward(input, bench.folder, [...TUNED, ...FOR_A_BACKLOG, ...noticingWithin(session)]);
    const sides = [
      await startSide(brokers, (input) => startOmloop(input, store), ends, plan),
      await startSide(brokers, streams(SESSION_MILLISECONDS.least), ends),
      await startSide(brokers, streams(SESSION_MILLISECONDS.asOurLease), ends),
    ];

    const day: string[] = [];
    for await (const lines of linesOf(live)) day.push(...lines);
    const turns: number[][] = [];
    for (let run = 0; run < bench.runs; run++) {
      const lines = day.splice(0, linesIn(SECONDS.beforeKill + SECONDS.afterKill));
      await Promise.all(sides.map((side) => side.pairUp()));
      const turn = [];
      for (const side of sides) turn.push(await side.outage(lines));
      turns.push(turn);
    }
    const against = (side: number, peer: string, target?: number): Comparison => ({
      row: 11,
      work: 'Leader killed, to the next conflict published',
      peer,
      unit: 's',
      better: 'lower',
      target,
      turns: turns.map((turn) => ({ ours: turn[0], peer: turn[side] })),
    });
    return [
      against(1, 'Kafka Streams, with a standby', 2),
      against(2, 'Kafka Streams, broker set to allow 2 s'),
    ];
  });

/** The dead instance's transaction is aborted before its session ends, so only the session is waited for. */
function noticingWithin(session: number): string[] {
  return [
    `session.timeout.ms=${session}`,
    'heartbeat.interval.ms=500',
    `transaction.timeout.ms=${Math.min(2000, session - 500)}`,
  ];
}

async function startOmloop(input: InputTopic, store: string): Promise<Instance> {
  const service = await startServe(['--store', store, ...reading(input)]);
  await untilStored(service.url, input.sent);
  return { ...service, role: () => service.status().then(({ ready, role }) => (ready ? role : 'unready')) };
}

/** The peer keeps nothing, so it has no use for a plan. */
async function startSide(
  brokers: string[],
  start: (input: InputTopic) => Promise<Instance>,
  ends: Ends,
  plan?: string,
): Promise<Side> {
  const input = await inputTopic(brokers);
  ends.push(input.close);
  const { conflicts } = topicNames(input.prefix);
  await createTopic(brokers, conflicts);
  if (plan) await input.fill(plan);
  await input.send(PROBE_PLAN);
  const pair = [await start(input)];
  ends.push(() => Promise.all(pair.map((instance) => instance.stop())));
  const probes = await startProbes(input, conflicts);
  ends.push(probes.close);

  /** Its index in the pair, if the other is ready to take over. */
  const findLeader = async (): Promise<number | undefined> => {
    const roles = await Promise.all(pair.map((instance) => instance.role()));
    return roles.includes('leader') && roles.includes('follower') ? roles.indexOf('leader') : undefined;
  };

  return {
    async pairUp() {
      pair.push(await start(input));
      for (const deadline = Date.now() + 1000 * SECONDS.toPairUp; Date.now() < deadline; await sleep(200))
        if ((await findLeader()) !== undefined) return;
      throw new Error('there is no leader with a follower');
    },

    async outage(lines) {
      const [before, after] = [
        lines.slice(0, linesIn(SECONDS.beforeKill)),
        lines.slice(linesIn(SECONDS.beforeKill)),
      ];
      let [killedAt, next] = [0, 0];
      async function* flow(): AsyncIterable<string[]> {
        yield* sendsFrom(before);
        const leader = await findLeader();
        if (leader === undefined) throw new Error('the roles changed under the flow');
        killedAt = performance.now();
        await pair.splice(leader, 1)[0].kill();
        next = probes.sent;
        for (const send of sendsFrom(after)) {
          yield send;
          if (probes.receivedAt(next)) return;
        }
      }
      await probes.time(flow());
      // The rest goes at once, and is waited for, so that all sides have had the same and are quiet again.
      while (after.length > 0) await input.send(after.splice(0, 1000));
      await probes.time([[]]);
      return ((probes.receivedAt(next) as number) - killedAt) / 1000;
    },
  };
}
