// npm run bench:fixes -- [--seed N] [--count N] [--small N]. docs/fixes.md gives the method.
import { parseArgs } from 'node:util';
import type { Conflict } from '../domain/conflict.ts';
import { SEVERITY_RANK } from '../domain/desk/incidents.ts';
import type { Fix } from '../domain/desk/types.ts';
import type { Engine } from '../domain/engine.ts';
import { sceneOf } from '../domain/fixes/scene.ts';
import { byDueTime } from '../domain/fixes/score.ts';
import { type Question, Search, taskFor } from '../domain/fixes/search.ts';
import { MINUTE } from '../domain/time.ts';
import { Searches } from '../src/http/fixes.ts';
import { conflictsOf, disruptions, KINDS, playedDay } from './disruptions.ts';
import { optimumOf } from './optimum.ts';
import { percentile, summary } from './statistics.ts';

const SMALL_SCALE = 0.1;
const MOST_TRIALS = 3000;

const { values } = parseArgs({
  options: {
    // The search was tuned on seed 1.
    seed: { type: 'string', default: '2' },
    count: { type: 'string', default: '100' },
    small: { type: 'string', default: '30' },
  },
});
const [seed, count, small] = [values.seed, values.count, values.small].map(Number);
const print = (line: string): boolean => process.stdout.write(`${line}\n`);
const row = (...cells: (string | number)[]): boolean => print(`| ${cells.join(' | ')} |`);

function questionOf({ now }: Engine, conflicts: readonly Conflict[]): Question {
  return { conflicts, now, wall: now, language: 'en', name: 'bench' };
}

const worstOf = (conflicts: readonly Conflict[]): number =>
  Math.max(0, ...conflicts.map(({ severity }) => SEVERITY_RANK[severity]));

/** No order reaches a hop that has left, so the conflict of a failed or blocked train on one must stay. */
function leavesOnlyTrainsUnderWay(engine: Engine, conflicts: readonly Conflict[], { events }: Fix): boolean {
  const { present } = taskFor(engine, questionOf(engine, conflicts));
  return engine.grid.propose(() => {
    engine.apply(events);
    return conflicts.every(({ id, kind }) => {
      const open = present.open.get(id);
      return (
        !open ||
        (['unfit-unit', 'blocked-route'].includes(kind) && sceneOf(present, open).troubles.length === 0)
      );
    });
  }).result;
}

/** Asks as the service does, and judges the top fix by the conflicts that it opens and closes. */
async function measure(kind: string, engine: Engine, conflicts: readonly Conflict[]) {
  const searches = new Searches();
  const started = performance.now();
  const [top] = await searches.answer(new Search(engine, questionOf(engine, conflicts)));
  const milliseconds = performance.now() - started;
  return {
    kind,
    milliseconds,
    slice: searches.longestSliceMilliseconds,
    conflicts: conflicts.length,
    closed: top ? conflicts.length - top.remaining : 0,
    offered: top !== undefined,
    solved: top?.remaining === 0,
    settled: top !== undefined && leavesOnlyTrainsUnderWay(engine, conflicts, top),
    clean: top?.opened.length === 0,
    worse: top !== undefined && worstOf(top.opened) > worstOf(top.closed),
  };
}

type Measured = Awaited<ReturnType<typeof measure>>;

function report(name: string, all: readonly Measured[]): void {
  const total = (field: Exclude<keyof Measured, 'kind'>): number =>
    all.reduce((sum, each) => sum + Number(each[field]), 0);
  row(
    name,
    all.length,
    ...(['offered', 'solved', 'settled', 'clean', 'worse'] as const).map(total),
    `${total('closed')} of ${total('conflicts')}`,
    summary(all.map(({ milliseconds }) => milliseconds)),
    Math.round(Math.max(...all.map(({ slice }) => slice))),
  );
}

async function national(): Promise<void> {
  const all: Measured[] = [];
  for (const { kind, engine, conflicts } of disruptions(seed, 1, count))
    all.push(await measure(kind, engine, conflicts));
  const heads = [
    'Disruption',
    'Cases',
    'With a fix',
    'Solved',
    'Or all but under way',
    'Opening nothing',
    'Opening worse',
    'Conflicts closed',
    'Answer, ms',
    'Longest slice, ms',
  ];
  row(...heads);
  row(...heads.map(() => '---'));
  for (const kind of KINDS)
    report(
      kind,
      all.filter((each) => each.kind === kind),
    );
  report('all', all);

  const { engine, playTo, landmarks } = playedDay(seed, 1);
  for (const [name, time] of [
    ['tree', landmarks.tree + MINUTE],
    ['storm', landmarks.storm + 30 * MINUTE],
  ] as const) {
    playTo(time);
    report(`the ${name}`, [
      await measure(
        name,
        engine,
        conflictsOf(engine, ({ id }) => !!id?.startsWith(name)),
      ),
    ]);
  }
}

function gaps(longestChain: number): void {
  const found: number[] = [];
  let [tooLarge, unsolvable, missed] = [0, 0, 0];
  for (const { engine, conflicts } of disruptions(seed, SMALL_SCALE, small)) {
    const question = questionOf(engine, conflicts.toSorted(byDueTime).slice(0, 1));
    const optimum = optimumOf(engine, question, longestChain, MOST_TRIALS);
    const search = new Search(engine, question);
    Array.from(search.run());
    const lowest = Math.min(...search.chains.map(({ score }) => score.cost));
    if (optimum === undefined) tooLarge++;
    else if (optimum === Infinity) unsolvable++;
    else if (lowest === Infinity) missed++;
    else found.push(Math.max(0, lowest - optimum));
  }
  const exact = found.filter((gap) => gap < 0.01).length;
  print(
    `\nChains of up to ${longestChain} moves. Of ${small} small cases, ${tooLarge} were too large to exhaust and ${unsolvable} have no fix in that space.`,
  );
  print(
    `The search found the optimum or better in ${exact}, a dearer fix in ${found.length - exact}, and none in ${missed}.`,
  );
  print(
    `Gap in points: ${[0.5, 0.9, 1].map((share) => Math.round(percentile(found, share))).join(', ')} (median, 90%, most).`,
  );
}

if (count > 0) await national();
if (small > 0) for (const longestChain of [2, 3]) gaps(longestChain);
