import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { disruptions, undo } from '../../bench/disruptions.ts';
import { decide } from '../../domain/desk/basis.ts';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { Search } from '../../domain/fixes/search.ts';
import { outAndBack } from '../domain/railway.ts';
import { fixesFor, incidentsOf } from './fixes.ts';

const CASES = new URL('../cases/', import.meta.url);
const SEVERITIES = ['minor', 'major', 'critical'];

const worstOf = (conflicts) => Math.max(-1, ...conflicts.map(({ severity }) => SEVERITIES.indexOf(severity)));
const idsOf = (conflicts) => conflicts.map(({ id }) => id).sort();

/** Who ran each hop that an actual shows to have left, and when it was planned to. */
function historyOf({ railway: { runs, forecasts } }) {
  return runs
    .values([...runs.keys()].sort())
    .flatMap(({ key, formations, planned }) =>
      formations
        .slice(0, (forecasts.get(key).lastActual + 1) >> 1)
        .map(
          (formation, hop) =>
            `${key} ${planned[2 * hop + 1]} ${formation?.pieces.map(({ rotation }) => rotation).sort()}`,
        ),
    );
}

/** Applies a fix as the service would, judges it by the open conflicts before and after, and takes it back. */
function judge(engine, fix, name) {
  const [before, history] = [engine.report().conflicts, historyOf(engine).join()];
  const arrivals = JSON.parse(JSON.stringify(fix.events)).map((event) => ({ event: parseEvent(event) }));
  const proposal = engine.grid.propose(() => decide(engine, arrivals, engine.now));
  engine.grid.commit(proposal);
  const after = engine.report().conflicts;
  const earlier = (conflict) => before.find(({ id }) => id === conflict.id);
  const opened = after.filter((conflict) => !earlier(conflict));
  const risen = after.filter(
    (conflict) => earlier(conflict) && worstOf([conflict]) > worstOf([earlier(conflict)]),
  );
  const closed = before.filter((conflict) => !after.some(({ id }) => id === conflict.id));

  expect(new Set(proposal.result.outcomes.map(({ status }) => status)), name).toEqual(new Set(['applied']));
  expect([idsOf(opened), idsOf(closed)], name).toEqual([idsOf(fix.opened), idsOf(fix.closed)]);
  expect(worstOf([...opened, ...risen]), name).toBeLessThanOrEqual(worstOf(closed));
  expect(historyOf(engine).join() === history, name).toBe(true);
  for (const kind of ['location-break', 'double-booking', 'uncovered-leg', 'unfit-unit', 'blocked-route']) {
    const count = (conflicts) => conflicts.filter((conflict) => conflict.kind === kind).length;
    expect(count(opened), `${name} ${kind}`).toBeLessThanOrEqual(count(closed));
  }
  undo(engine, proposal.changes);
}

test.each(readdirSync(CASES).filter((file) => file.endsWith('.jsonl')))(
  'every fix for %s does what it says',
  (file) => {
    const lines = readFileSync(new URL(file, CASES), 'utf8').trim().split('\n');
    const engine = new Engine();
    engine.apply(lines.map((line) => parseEvent(JSON.parse(line))));
    const report = engine.report();
    for (const conflicts of incidentsOf(engine)) {
      const fixes = fixesFor(engine, conflicts, { trials: 60 });
      if (!file.startsWith('generated')) expect(fixes[0].remaining).toBe(0);
      for (const fix of fixes) judge(engine, fix, fix.summary);
    }
    expect(engine.report()).toEqual(report);
  },
);

test('on 100 seeded disruptions, the top fix opens nothing worse than it closes', () => {
  let offered = 0;
  for (const { kind, engine, conflicts } of disruptions(3, 0.1, 100)) {
    const [top] = fixesFor(engine, conflicts, { trials: 25 });
    if (!top) continue;
    offered++;
    judge(engine, top, `${kind} at ${engine.iso(engine.now)}`);
  }
  expect(offered).toBeGreaterThanOrEqual(90);
}, 180_000);

test('a search stops at its count of trials, and offers only what still holds after the railway has changed', () => {
  const day = outAndBack()
    .send('unit.set', { unit: '9550', station: 'UT' })
    .at('07:00')
    .defect('9547', 'immobile');
  const { now } = day.engine;
  const question = {
    conflicts: day.conflicts().slice(0, 1),
    now,
    wall: now,
    language: 'en',
    name: 'fix',
  } as const;
  const [short, whole] = [1, 100].map((trials) => new Search(day.engine, { ...question, trials }));
  Array.from(short.run());
  expect(short.trials).toBe(1);
  expect([...short.offers()].map((fix) => fix?.summary)).toEqual(['Bring in a spare at UT (3020).']);

  for (const _ of whole.run()) if (whole.trials > 0) day.defect('9550', 'immobile', { defect: 'doors' });
  expect([...whole.offers()].flatMap((fix) => fix?.summary ?? [])).toEqual(['Cancel at UT (3020, 3023).']);
});

function stepsIn(file) {
  const lines = readFileSync(new URL(file, CASES), 'utf8').trim().split('\n');
  const engine = new Engine();
  engine.apply(lines.map((line) => parseEvent(JSON.parse(line))));
  return engine
    .report()
    .conflicts.map((conflict) => fixesFor(engine, [conflict]).map(({ steps }) => steps.join(' ')));
}

test('a delay that is passed on is accepted where it first tells, not made longer by waiting for a spare', () => {
  const [, ...ofOneUnit] = stepsIn('detached-from-a-late-train.jsonl');
  expect(ofOneUnit.map(([best]) => best)).toEqual(
    Array(3).fill('Let 3023 leave ASD at 08:56 (+19 min), and 2 later trains move with it.'),
  );
});

test('leaving out a whole trip is not called a short turn', () => {
  const turns = stepsIn('detached-from-a-late-train.jsonl')
    .flat()
    .filter((text) => text.startsWith('Turn'));
  expect(turns).toContain('Turn 3023 at BKL: cancel 3023 from BKL and 3024 as far as BKL.');
  expect(turns.join()).not.toContain('BKL, 3024 and 3027');
});

test('no fix cancels its own empty run, and a swap within one train says so', () => {
  const steps = stepsIn('wrong-formation.jsonl').flat();
  expect(steps.filter((text) => /cancel E\d/i.test(text))).toEqual([]);
  expect(steps).toContain('At UT, let unit 8701 and unit 2401 exchange duties on 3030.');
});

test('a search without a fix says why', () => {
  const failed = () => outAndBack().at('07:00').defect('9547', 'immobile');
  function reasonOn(day, options = {}, meanwhile = () => {}) {
    const { now } = day.engine;
    const conflicts = day.conflicts().slice(0, 1);
    const search = new Search(day.engine, {
      conflicts,
      now,
      wall: now,
      language: 'en',
      name: 'fix',
      ...options,
    });
    Array.from(search.run());
    meanwhile();
    expect([...search.offers()].filter(Boolean)).toEqual([]);
    return search.whyNone();
  }
  expect(reasonOn(failed(), { moves: [] })).toMatch(/^None of the known moves/);

  const idle = { type: 'trip.replatformed', trip: '3020', date: '2027-01-04', call: 0, platform: '9' };
  const option = { orders: [idle], station: 'UT', trains: [], sentence: { en: 'wait', nl: 'wacht' } };
  const moves = [{ title: option.sentence, options: () => [option, option] }];
  expect(reasonOn(failed(), { moves })).toMatch(/does not help/);
  expect(reasonOn(failed(), { moves, trials: 1 })).toMatch(/reached its limit/);

  const mended = failed();
  const { defect } = [...mended.engine.railway.facts.defects.values()][0];
  expect(reasonOn(mended, {}, () => mended.send('defect.cleared', { defect }))).toMatch(/railway changed/);
});
