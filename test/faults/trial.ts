import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../pipelines/simulator/random.ts';
import { programOf } from './build.ts';
import { Load, post } from './load.ts';
import { Service } from './service.ts';
import { query, readStore, type Stored } from './stored.ts';
import { createTopics, type Topics } from './topics.ts';
import { until } from './until.ts';
import { type Evidence, type Figures, inOrderOfJournal, judge, type Sent, type View } from './verdict.ts';

export interface Setting {
  readonly seed: number;
  readonly brokers: string[];
  readonly scratch: string;
  /** The build that runs undisturbed. */
  readonly build: string;
  /** The build that is disturbed, where that is another. */
  readonly patched?: string;
  /** The store's URL. The default is a new SQLite file. */
  readonly store?: string;
  /** The URL by which the service reaches that store, where that is another. */
  readonly via?: string;
}

/** A service under load, for a scenario to disturb. */
export interface Trial {
  readonly service: Service;
  readonly load: Load;
  readonly topics: Topics;
  readonly store: string;
  readonly random: Random;
  /** Answers of `GET /api/conflicts`. Each must be what the published changes up to its `seq` fold to. */
  readonly views: View[];
  /** The values of the records that must become dead letters. */
  readonly malformed: Set<string>;
  /** Waits until all input is stored and all output is published. */
  settle(): Promise<void>;
}

/** A valid event that ends each input partition. */
const LAST = JSON.stringify({ type: 'unit-type.set', at: '2026-06-01T00:00:00+02:00', unitType: 'LAST' });

/** Runs a scenario, then the same events undisturbed. Throws unless every promise was kept. */
export function runTrial(setting: Setting, disturb: (trial: Trial) => Promise<Figures>): Promise<Figures> {
  return withService(setting, async (service, topics, store) => {
    const load = new Load(setting.seed, service, topics);
    const trial: Trial = {
      service,
      load,
      topics,
      store,
      random: new Random(setting.seed, 'faults'),
      views: [],
      malformed: new Set(),
      settle: () => settle(service, topics, store),
    };
    await sendPlan(service, load);
    load.start();
    const own = await disturb(trial)
      .catch(async (error) => {
        service.assertAlive();
        throw error;
      })
      .finally(() => load.pause());

    const evidence = await gather(trial);
    const undisturbed = await runUndisturbed(setting, load, inOrderOfJournal(evidence));
    return { ...own, ...judge(evidence, undisturbed) };
  });
}

async function withService<Result>(
  { brokers, scratch, build, patched = build, ...setting }: Setting,
  use: (service: Service, topics: Topics, store: string) => Promise<Result>,
): Promise<Result> {
  const store = setting.store ?? `sqlite:${join(mkdtempSync(join(scratch, 'store-')), 'omloop.db')}`;
  const topics = await createTopics(brokers);
  const service = new Service(programOf(patched), ['--store', setting.via ?? store, ...topics.flags]);
  service.start();
  try {
    return await use(service, topics, store);
  } finally {
    await Promise.all([service.kill(), topics.close()]);
  }
}

async function sendPlan(service: Service, { plan }: Load): Promise<void> {
  await service.ready();
  assert.equal((await post(await service.listening(), 'plan', plan)).status, 202);
}

async function settle(service: Service, topics: Topics, store: string): Promise<void> {
  await service.ready();
  const ends = await Promise.all(topics.inputs.map((topic) => topics.ends(topic)));
  await until('the input to be stored', async () => {
    service.assertAlive();
    const mirrored = await topics.committed('', topics.inputs);
    return ends.flat().every((end, index) => mirrored[index] >= end);
  });
  await until('the output to be published', async () => {
    const [head] = await query(store, 'SELECT conflicts_written, dead_letters_written FROM omloop_head');
    const cursors = await topics.committed('.outbox', [topics.conflicts, topics.deadLetters]);
    return cursors[0] >= Number(head.conflicts_written) && cursors[1] >= Number(head.dead_letters_written);
  });
}

async function gather({ service, topics, store, load, views, malformed, settle }: Trial): Promise<Evidence> {
  const inputs = await Promise.all(
    topics.inputs.map(async (topic) =>
      (await topics.readToEnd(topic, LAST)).map((record): Sent => ({ topic, ...record })),
    ),
  );
  await settle();
  views.push((await service.get('/api/conflicts')).body);
  await service.kill();
  const [changes, deadLetters] = await Promise.all(
    [topics.conflicts, topics.deadLetters].map(async (topic) =>
      (await topics.readToEnd(topic, LAST)).slice(0, -1).map(({ value }) => value),
    ),
  );
  const stored = await readStore(store);
  return { records: inputs.flat(), commands: load.commands, malformed, views, changes, deadLetters, stored };
}

/** One partition carries all the events, so that they apply in the order given. */
function runUndisturbed(
  { seed, brokers, scratch, build }: Setting,
  load: Load,
  values: string[],
): Promise<Stored> {
  return withService({ seed, brokers, scratch, build }, async (service, topics, store) => {
    await sendPlan(service, load);
    for (let first = 0; first < values.length; first += 1000) {
      const messages = values.slice(first, first + 1000).map((value) => ({ partition: 0, value }));
      await topics.produce(topics.trainEvents, messages);
    }
    await settle(service, topics, store);
    return readStore(store);
  });
}
