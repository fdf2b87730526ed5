import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '../../pipelines/simulator/random.ts';
import { programOf } from './build.ts';
import { Load, post } from './load.ts';
import { mapsOf, readyAs } from './nodes.ts';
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
  /** One for each node: the URL by which it reaches that store, where that is another, and a module to preload. */
  readonly routes?: { readonly via?: string; readonly preload?: string }[];
  /** In seconds. */
  readonly lease?: number;
}

/** A service under load, for a scenario to disturb. */
export interface Trial {
  readonly nodes: Service[];
  /** The first node, and outside a cluster the only one. */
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
  return withNodes(setting, async (nodes, topics, store) => {
    const load = new Load(setting.seed, nodes, topics);
    const trial: Trial = {
      nodes,
      service: nodes[0],
      load,
      topics,
      store,
      random: new Random(setting.seed, 'faults'),
      views: [],
      malformed: new Set(),
      settle: () => settle(nodes, topics, store),
    };
    await sendPlan(nodes, load);
    load.start();
    const own = await disturb(trial)
      .catch(async (error) => {
        for (const node of nodes) node.assertAlive();
        // A command to a node that is frozen or cut off would wait for ever.
        await Promise.all(nodes.map((node) => node.kill()));
        throw error;
      })
      .finally(() => load.pause());

    const evidence = await gather(trial);
    const undisturbed = await runUndisturbed(setting, load, inOrderOfJournal(evidence));
    return { ...own, ...judge(evidence, undisturbed) };
  });
}

async function withNodes<Result>(
  { brokers, scratch, build, patched = build, routes = [{}], lease, ...setting }: Setting,
  use: (nodes: Service[], topics: Topics, store: string) => Promise<Result>,
): Promise<Result> {
  const store = setting.store ?? `sqlite:${join(mkdtempSync(join(scratch, 'store-')), 'omloop.db')}`;
  const topics = await createTopics(brokers);
  const flags = [...topics.flags, ...(lease ? ['--lease', String(lease)] : [])];
  const nodes = routes.map(
    ({ via = store, preload }) => new Service(programOf(patched), ['--store', via, ...flags], preload),
  );
  for (const node of nodes) node.start();
  try {
    return await use(nodes, topics, store);
  } finally {
    await Promise.all([...nodes.map((node) => node.kill()), topics.close()]);
  }
}

async function sendPlan(nodes: Service[], { plan }: Load): Promise<void> {
  for (const node of nodes) await node.ready('any');
  assert.equal((await post((await readyAs('leader', nodes)).url, 'plan', plan)).status, 202);
}

async function settle(nodes: Service[], topics: Topics, store: string): Promise<void> {
  await readyAs('leader', nodes);
  await until(
    'the inbox to empty',
    async () => (await query(store, 'SELECT 1 FROM omloop_inbox')).length === 0,
  );
  const ends = await Promise.all(topics.inputs.map((topic) => topics.ends(topic)));
  await until('the input to be stored', async () => {
    for (const node of nodes) node.assertAlive();
    const mirrored = await topics.committed('', topics.inputs);
    return ends.flat().every((end, index) => mirrored[index] >= end);
  });
  await until('the output to be published', async () => {
    const [head] = await query(store, 'SELECT conflicts_written, dead_letters_written FROM omloop_head');
    const cursors = await topics.committed('.outbox', [topics.conflicts, topics.deadLetters]);
    return cursors[0] >= Number(head.conflicts_written) && cursors[1] >= Number(head.dead_letters_written);
  });
}

/** What each node answers once all have got as far as the first. */
function levelViews(nodes: Service[]): Promise<View[]> {
  return until('the followers to be level', async () => {
    const views = await Promise.all(nodes.map(async (node) => (await node.get('/api/conflicts')).body));
    const [first] = views;
    return (
      views.every(({ seq, input }) => seq === first.seq && isDeepStrictEqual(input, first.input)) && views
    );
  });
}

async function gather({ nodes, topics, store, load, views, malformed, settle }: Trial): Promise<Evidence> {
  const inputs = await Promise.all(
    topics.inputs.map(async (topic) =>
      (await topics.readToEnd(topic, LAST)).map((record): Sent => ({ topic, ...record })),
    ),
  );
  await settle();
  const leader = await readyAs('leader', nodes);
  const all = [leader, ...nodes.filter((node) => node !== leader)];
  views.push(...(await levelViews(all)));
  const grids = all.length > 1 ? await Promise.all(all.map(mapsOf)) : [];
  await Promise.all(nodes.map((node) => node.kill()));
  const [changes, deadLetters] = await Promise.all(
    [topics.conflicts, topics.deadLetters].map(async (topic) =>
      (await topics.readToEnd(topic, LAST)).slice(0, -1).map(({ value }) => value),
    ),
  );
  const stored = await readStore(store);
  return {
    records: inputs.flat(),
    commands: load.commands,
    malformed,
    views,
    grids,
    changes,
    deadLetters,
    stored,
  };
}

/** One partition carries all the events, so that they apply in the order given. */
function runUndisturbed(
  { seed, brokers, scratch, build }: Setting,
  load: Load,
  values: string[],
): Promise<Stored> {
  return withNodes({ seed, brokers, scratch, build }, async (nodes, topics, store) => {
    await sendPlan(nodes, load);
    for (let first = 0; first < values.length; first += 1000) {
      const messages = values.slice(first, first + 1000).map((value) => ({ partition: 0, value }));
      await topics.produce(topics.trainEvents, messages);
    }
    await settle(nodes, topics, store);
    return readStore(store);
  });
}
