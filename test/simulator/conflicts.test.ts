import { describe, expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';

test.each([
  { seed: 1, scale: 1 },
  { seed: 2, scale: 0.3, date: '2027-03-28' },
  { seed: 3, scale: 0.01 },
])('the plan of %o has no conflict, and every rule on units has its data', (options) => {
  const engine = new Engine();

  engine.apply(simulate(options).plan());

  expect(engine.report()).toMatchObject({
    conflicts: [],
    unchecked: [{ kind: 'crew-missing' }],
    input: { rejected: 0, waiting: 0 },
  });
});

describe('two days, event by event', () => {
  const simulation = simulate({ seed: 5, scale: 0.1, days: 2 });
  const engine = new Engine();
  engine.apply(simulation.plan());
  const opened = [];
  for (const event of simulation.live()) {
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

  test('never have a conflict that follows from the plan', () => {
    expect(kindsFrom('plan')).toEqual([]);
  });
});
