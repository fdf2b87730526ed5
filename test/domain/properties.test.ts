import { deepStrictEqual } from 'node:assert';
import * as fc from 'fast-check';
import { pack, unpack } from 'msgpackr';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { deskSchemas } from '../../domain/events/desk.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { eventSchemas } from '../../domain/events/schemas.ts';
import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { HOUR } from '../../domain/time.ts';
import { admittedBy, outlines } from './outline.ts';
import { Tie } from './reference/paths.ts';
import { restarted } from './restarted.ts';
import { stories } from './stories.ts';

const numRuns = Number(process.env.OMLOOP_RUNS ?? 16);
const seed = Number(process.env.OMLOOP_SEED ?? 2);
const NO_TIME_LIMIT = 0;

/** Drops the first day during the second, so that stories reach expiry. */
const SHORT_MEMORY = { retentionSeconds: 6 * HOUR };

const holds = (...property) => fc.assert(fc.property(stories, ...property), { numRuns, seed });

function play(engine, step) {
  const result = step.tick ? engine.tick(step.tick) : engine.apply([parseEvent(step)]);
  // The engine turns its own errors into rejections. A refusal starts with its event's type, or its plan.
  for (const { status, reason, arrival } of result.outcomes) {
    const { type, plan } = arrival.event;
    const openings = [`${type}: `, `plan ${plan} is not activated`];
    if (status === 'rejected' && !openings.some((opening) => reason.startsWith(opening)))
      throw new Error(reason);
  }
  return result;
}

function played(steps, settings = {}) {
  const engine = new Engine(settings);
  for (const step of steps) play(engine, step);
  return engine;
}

test(
  'after every event, the report equals that of an engine rebuilt from the stored facts',
  () => {
    const met = { conflicts: new Set(), planFindings: new Set() };
    holds((steps) => {
      const engine = new Engine(SHORT_MEMORY);
      for (const step of steps) {
        play(engine, step);
        engine.sweep(engine.now);
        const report = engine.report();
        deepStrictEqual(report, restarted(engine, { except: 'conflicts' }).engine.report());
        for (const [list, kinds] of Object.entries(met))
          for (const { kind } of report[list] ?? []) kinds.add(kind);
      }
      expect(restarted(engine).changes).toEqual([]);
    });
    expect(met.conflicts).toEqual(new Set(kindsOf(RULES)));
    expect(met.planFindings).toEqual(new Set(['platform-clash', 'single-track-clash']));
  },
  NO_TIME_LIMIT,
);

test(
  'a follower that adopts a few commits at a time derives the same, and can take over without a change',
  () => {
    holds(fc.integer({ min: 1, max: 9 }), (steps, atATime) => {
      let [leader, follower] = [new Engine(SHORT_MEMORY), new Engine(SHORT_MEMORY)];
      const [steady, writes] = [new Engine(SHORT_MEMORY), []];
      for (const engine of [leader, follower])
        engine.grid.onCommit((changes) => engine === leader && writes.push(...changes));
      for (const [index, step] of steps.entries()) {
        for (const engine of [leader, steady]) {
          play(engine, step);
          engine.sweep(engine.now);
        }
        if (index % atATime > 0) continue;
        follower.adopt(() => {
          for (const { map, key, after } of writes.splice(0))
            follower.durable.find(({ name }) => name === map.name)?.set(key, after && unpack(pack(after)));
        });
        deepStrictEqual(JSON.stringify(follower.report()), JSON.stringify(steady.report()));
        if (index % 5 > 0) continue;
        [leader, follower] = [follower, leader];
        expect(leader.review().changes).toEqual([]);
      }
    });
  },
  NO_TIME_LIMIT,
);

test(
  'after every event, the conflicts equal those of the reference',
  () => {
    const compared = { kinds: new Set(), types: new Set(), overdue: 0, steps: 0, ties: 0 };
    holds((steps) => {
      const engine = new Engine();
      const admitted = [];
      for (const step of steps) {
        admitted.push(...admittedBy(play(engine, step)));
        const report = engine.report();
        const { conflicts } = report;
        try {
          deepStrictEqual(...outlines(report, admitted, engine.now));
        } catch (error) {
          if (!(error instanceof Tie)) throw error;
          compared.ties++;
          continue;
        }
        compared.steps++;
        compared.types.add(admitted.at(-1)?.type);
        for (const { kind } of conflicts) compared.kinds.add(kind);
        if (conflicts.some(({ overdue }) => overdue)) compared.overdue++;
      }
    });
    expect([...compared.kinds].sort()).toEqual(kindsOf(RULES).sort());
    expect(
      eventSchemas
        .filter((schema) => !deskSchemas.includes(schema))
        .map(({ shape }) => shape.type.value)
        // The reference does not read a feed's statements of whole trips.
        .filter((type) => type !== 'trip.stated' && !compared.types.has(type)),
    ).toEqual([]);
    expect(compared.overdue).toBeGreaterThan(0);
    expect(compared.ties).toBeLessThan(compared.steps / 10);
  },
  NO_TIME_LIMIT,
);

test(
  'a rule that is off gives nothing and says so, and one with a severity gives only that',
  () => {
    const met = new Set();
    holds((steps) => {
      const engine = new Engine();
      for (const [index, step] of steps.entries()) {
        play(engine, step);
        const { conflicts } = engine.report();
        const kind = conflicts.find((each) => !met.has(each.kind))?.kind;
        if (!kind) continue;
        met.add(kind);
        const [off, minor] = ['off', 'minor'].map((setting) =>
          played(steps.slice(0, index + 1), { rules: { [kind]: setting } }).report(),
        );
        const severities = (report) =>
          report.conflicts.filter((each) => each.kind === kind).map(({ severity }) => severity);
        expect(severities(off)).toEqual([]);
        expect(off.unchecked).toContainEqual({ kind, reason: expect.stringContaining('off') });
        expect(severities(minor)).toEqual(severities({ conflicts }).fill('minor'));
      }
    });
    expect(met).toEqual(new Set(kindsOf(RULES)));
  },
  NO_TIME_LIMIT,
);

test(
  'folding the changes gives the open conflicts',
  () => {
    holds((steps) => {
      const engine = new Engine(SHORT_MEMORY);
      const open = new Map();
      for (const step of steps) {
        for (const { change, conflict } of [
          ...play(engine, step).changes,
          ...engine.sweep(engine.now).changes,
        ]) {
          expect(open.has(conflict.id), `${change} ${conflict.message}`).toBe(change !== 'opened');
          if (change === 'updated') expect(conflict).not.toEqual(open.get(conflict.id));
          if (change === 'closed') open.delete(conflict.id);
          else open.set(conflict.id, conflict);
        }
        deepStrictEqual(open, new Map(engine.report().conflicts.map((conflict) => [conflict.id, conflict])));
      }
    });
  },
  NO_TIME_LIMIT,
);

test(
  'shuffling or repeating reports changes nothing',
  () => {
    holds(fc.iterator(fc.noBias(fc.nat()), { minLength: Infinity }), (steps, dice) => {
      const roll = () => dice.next().value;
      const shuffled = steps
        .filter((step) => step.burst)
        .flatMap((report) => Array.from({ length: 1 + (roll() % 3) }, () => ({ report, place: roll() })))
        .sort((a, b) => a.place - b.place)
        .map(({ report }) => report);
      const [{ input: _, ...expected }, actual] = [
        steps,
        [...steps.filter((step) => !step.burst), ...shuffled],
      ].map((each) => played(each).report());
      deepStrictEqual(actual, { ...expected, input: actual.input });
    });
  },
  NO_TIME_LIMIT,
);

test(
  'events applied all at once give what they give one by one',
  () => {
    holds((steps) => {
      const events = steps.filter((step) => !step.tick);
      const engine = new Engine();
      engine.apply(events.map((event) => parseEvent(event)));
      deepStrictEqual(engine.report(), played(events).report());
    });
  },
  NO_TIME_LIMIT,
);

test(
  'a proposal foretells what an event does, and leaves everything as it was',
  () => {
    const contents = ({ durable }) =>
      durable.map((map) => new Map([...map.keys()].map((key) => [key, map.get(key)])));
    const byId = ({ changes }) => new Map(changes.map((change) => [change.conflict.id, change]));
    holds((steps) => {
      const [engine, undisturbed] = [new Engine(), new Engine()];
      for (const [index, step] of steps.entries()) {
        const { result } = engine.grid.propose(() =>
          steps.slice(index, index + 3).map((each) => play(engine, each)),
        );
        deepStrictEqual(contents(engine), contents(undisturbed));
        deepStrictEqual(engine.report(), undisturbed.report());
        const expected = byId(play(undisturbed, step));
        deepStrictEqual(byId(play(engine, step)), expected);
        deepStrictEqual(byId(result[0]), expected);
      }
    });
  },
  NO_TIME_LIMIT,
);
