import { describe, expect, test } from 'vitest';
import type { Conflict } from '../../domain/conflict.ts';
import { Engine } from '../../domain/engine.ts';
import { kindsOf, RULES } from '../../domain/rules/index.ts';
import { toSeconds } from '../../domain/time.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';

test.each([
  { seed: 1, scale: 1 },
  { seed: 2, scale: 0.3, date: '2027-03-28' },
  { seed: 3, scale: 0.01 },
])('the plan of %o has no conflict or finding, and lacks only live data and the next day', (options) => {
  const engine = new Engine();

  engine.apply(simulate(options).plan());

  expect(engine.report().planFindings ?? []).toEqual([]);
  expect(engine.report()).toMatchObject({
    conflicts: [],
    unchecked: [{ kind: 'off-balance' }, { kind: 'position-mismatch' }, { kind: 'silent-feed' }],
    input: { rejected: 0, waiting: 0 },
  });
});

describe('two days, event by event', () => {
  const simulation = simulate({ seed: 5, scale: 0.2, days: 2 });
  const engine = new Engine();
  engine.apply(simulation.plan());
  const opened = [];
  let morning: readonly Conflict[] | undefined;
  for (const event of simulation.live()) {
    if (toSeconds(event.at) > simulation.landmarks.tree + 8 * 60) morning ??= engine.report().conflicts;
    for (const { change, conflict } of engine.apply([event]).changes) {
      if (change === 'opened') opened.push(conflict);
    }
  }
  const kindsFrom = (cause) => opened.filter((each) => each.cause.kind === cause).map(({ kind }) => kind);

  test('are accepted whole, and end with no conflict', () => {
    expect(engine.report()).toMatchObject({ conflicts: [], input: { rejected: 0, waiting: 0 } });
  });

  test.each(['blockage', 'storm'])('have a %s that blocks, strands and delays units', (cause) => {
    expect(kindsFrom(cause)).toEqual(
      expect.arrayContaining(['blocked-route', 'location-break', 'late-turnaround']),
    );
  });

  test('have defects that leave units unfit', () => {
    expect(kindsFrom('defect')).toContain('unfit-unit');
  });

  test('have every kind of conflict', () => {
    expect(new Set(opened.map(({ kind }) => kind))).toEqual(new Set(kindsOf(RULES)));
  });

  test('show the tree at 07:45 as one large incident among a few small ones', () => {
    const others = morning.filter(({ cause }) => cause.id !== 'tree-2027-01-04');

    expect(others.length).toBeLessThan(morning.length / 3);
    expect(new Set(others.map(({ cause }) => cause.id)).size).toBeLessThan(8);
  });

  test('have sensors that go quiet once a day, and a main source that never does', () => {
    const sources = opened.filter(({ kind, severity }) => kind === 'silent-feed' && severity === 'critical');

    expect(new Set(sources.map(({ cause }) => cause.id))).toEqual(new Set(['simulated-sensors']));
  });
});
