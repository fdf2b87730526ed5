import { describe, expect, test } from 'vitest';
import { catchWithout, GUARDS } from '../faults/guards.ts';
import { SCENARIOS } from '../faults/scenarios.ts';
import { shortRun } from '../faults/short-run.ts';

// The short run of the fault suite on three nodes. A scenario throws unless every promise was kept.
const run = shortRun();

describe('on three nodes', { timeout: 300_000 }, () => {
  test.each(['leader-kills', 'leader-frozen', 'leader-cut-off'])(
    'nothing is lost or repeated in %s',
    async (name) => {
      const figures = await SCENARIOS[name](run());

      expect(figures.failovers).toBe(3);
      for (const figure of ['records', 'got 202', 'changes', 'entries on followers'])
        expect(figures[figure]).toBeGreaterThan(0);
    },
  );

  test('clients miss nothing in a rolling restart', async () => {
    const figures = await SCENARIOS['rolling-restart'](run());

    expect(figures.resumptions).toBeGreaterThanOrEqual(3);
    expect(figures.outcomes).toBeGreaterThan(0);
  });

  test('the suite fails without-fence', async () => {
    expect((await catchWithout(GUARDS['without-fence'], run()))['caught by']).toContain('every seq once');
  });
});
