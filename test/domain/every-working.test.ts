import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { explain } from '../../domain/explanations/explain.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';

/** Reads `− 08:37`, `+ 1 h 5 min` or `80,6 m` as seconds, seats or metres. */
function amountOf(value) {
  const sizes = { h: 3600, u: 3600, min: 60 };
  const parts = value.includes(':')
    ? value.match(/\d+/g).map((count, index) => count * 60 ** (2 - index))
    : [...value.replace(',', '.').matchAll(/([\d.]+) ?(\w*)/g)].map(
        ([, count, unit]) => count * (sizes[unit] ?? 1),
      );
  return (value.startsWith('−') ? -1 : 1) * parts.reduce((a, b) => a + b);
}

/** What the first step must match, for each cause that has facts of its own. */
function openingOf({ facts }, { kind, id }) {
  const number = facts.trips.values().find(({ trip }) => trip === id)?.number ?? id;
  const openings = {
    plan: 'It follows from the plan',
    delay: `${number} (is reported|left|reached)`,
    cancellation: `${number} is cancelled`,
    blockage: 'Blockage: ',
    position: `Unit ${id} was last located`,
    feed: `(Source ${id} reported|Unit \\S+ was last located)`,
    crew: `The driver of crew duty ${id} `,
    defect: facts.defects.get(id) && `Unit ${facts.defects.get(id).unit} `,
    decision: '(Unit changed|Work |\\S+ is (retimed|moved))',
  };
  return new RegExp(`^${openings[kind] ?? `Cause: ${kind}`}`);
}

/** Checks the working of each conflict whenever it opens or changes, and counts them. */
function checkAll(engine, events) {
  let count = 0;
  for (const event of events) {
    for (const { change, conflict } of engine.apply([event]).changes) {
      if (change === 'closed') continue;
      const [en, nl] = [explain(engine, conflict.id, 'en'), explain(engine, conflict.id, 'nl')];
      expect(en.message).toBe(conflict.message);
      expect(nl.message).not.toBe(en.message);
      expect(en.chain[0].text, en.message).toMatch(openingOf(engine.railway, conflict.cause));
      expect(nl.chain.map(({ trip }) => trip)).toEqual(en.chain.map(({ trip }) => trip));
      expect(en.reports.length > 0 || conflict.cause.kind === 'plan', en.message).toBe(true);
      for (const { arithmetic, chain, message } of [en, nl]) {
        expect(chain.at(-1).text).toBe(message);
        expect(JSON.stringify([arithmetic, chain])).not.toMatch(/undefined|NaN|Infinity/);
        const amounts = arithmetic.map(({ value }) => amountOf(value));
        const result = amounts.pop() ?? 0;
        expect(amounts.reduce((a, b) => a + b, 86_400 - result) % 86_400, message).toBeCloseTo(0);
      }
      count++;
    }
  }
  return count;
}

test('every conflict of the cases has a working that starts at its cause and adds up', () => {
  const folder = new URL('../cases/', import.meta.url);
  const counts = readdirSync(folder)
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => readFileSync(new URL(file, folder), 'utf8').trim().split('\n'))
    .map((lines) =>
      checkAll(
        new Engine(),
        lines.map((line) => parseEvent(JSON.parse(line))),
      ),
    );

  expect(counts.reduce((a, b) => a + b)).toBeGreaterThan(100);
}, 60_000);

test('and so has every conflict of a simulated day', () => {
  const simulation = simulate({ seed: 5, scale: 0.1 });
  const engine = new Engine();
  engine.apply(simulation.plan());

  expect(checkAll(engine, simulation.live())).toBeGreaterThan(100);
}, 60_000);
