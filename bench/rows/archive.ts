import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startCassandra } from '../../test/servers/cassandra.ts';
import { type Backlog, timeBacklog, withBacklog } from '../backlog.ts';
import type { Bench, Compare, Comparison } from '../comparison.ts';
import { runCompiled } from '../compiled.ts';
import { withEnds } from '../ends.ts';
import { reading } from '../kafka.ts';
import type { Order, Written } from '../programs/archive.ts';
import { startServe, untilStored } from '../service.ts';

const ASKED_EVENTS_PER_SECOND = 14_000;

const RATE = { row: 13, unit: 'events/s', better: 'higher' } as const;

/** What the archive costs detection, and how fast each back end takes a day's backlog. */
export const compare: Compare = async (bench) => {
  const day = await bench.day(1);
  const data = join(bench.folder, randomUUID());
  const detection = await withBacklog(day, async (backlog) => {
    const { input } = backlog;
    // With its archive out of reach, a store keeps the whole day for it.
    const holding = await startServe([
      '--data',
      data,
      ...reading(input),
      '--archive',
      join(day.plan, 'none'),
    ]);
    await untilStored(holding.url, input.sent).finally(holding.stop);
    return compareDetection(bench, backlog);
  });

  const store = `sqlite:${join(data, 'omloop.db')}`;
  const files = { store, place: join(data, 'archive') };
  const parquet = await compareWriting(bench, files, 'A day from the journal to Parquet', 'DuckDB');
  const cassandra = await withEnds(async (ends) => {
    const { url, stop } = await startCassandra();
    ends.push(stop);
    return compareWriting(bench, { store, place: url }, 'A day from the journal to Cassandra', 'Its driver');
  });
  return [...parquet, ...cassandra, detection];
};

async function compareWriting(
  { runs }: Bench,
  order: Pick<Order, 'store' | 'place'>,
  work: string,
  driver: string,
): Promise<Comparison[]> {
  const turns = [];
  for (let run = 0; run < runs; run++) {
    const write = (side: Order['side']): Promise<Written> =>
      runCompiled('archive', { ...order, side, network: `${side}${run}`, checks: run === 0 } satisfies Order);
    const [ours, peer] = [await write('ours'), await write('peer')];
    if (ours.checksum === 0 || ours.checksum !== peer.checksum)
      throw new Error(`${work}: the two sides did not write the same records`);
    console.log(`${work}: at most ${Math.round(ours.peakMegabytes)} MB resident`);
    turns.push({ ours: ours.eventsPerSecond, peer: peer.eventsPerSecond });
  }
  const asked = turns.map(({ ours }) => ({ ours, peer: ASKED_EVENTS_PER_SECOND }));
  return [
    { ...RATE, work, peer: `${driver} alone, with the records ready`, target: 1 / 2, turns },
    { ...RATE, work, peer: 'the rate asked', target: 1, turns: asked },
  ];
}

/** Rounds follow each other with hardly a pause, where by default there are five minutes between them. */
async function compareDetection(bench: Bench, backlog: Backlog): Promise<Comparison> {
  const turns = [];
  for (let run = 0; run < bench.runs; run++) {
    const place = join(bench.folder, randomUUID());
    const off = await timeBacklog(backlog, bench.folder, ['--archive', 'off']);
    const on = await timeBacklog(backlog, bench.folder, ['--archive', place, '--archive-every', '1']);
    if (!existsSync(place)) throw new Error('nothing was archived while the day was timed');
    if (on.changes !== off.changes) throw new Error('the archive changed what was detected');
    turns.push({ ours: on.eventsPerSecond, peer: off.eventsPerSecond });
  }
  const work = 'Catching up on a day from Kafka, while archiving to Parquet';
  return { ...RATE, work, peer: 'Omloop with no archive', target: 0.9, turns };
}
