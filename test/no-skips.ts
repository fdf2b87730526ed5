import type { Reporter } from 'vitest/node';

const NEEDS_ORACLE = 'test/system/oracle-server.test.ts';

/** Fails a run in which a test that needs no Oracle server did not run, and ends it with a plain count. */
export const noSkips: Reporter = {
  onTestRunEnd(modules) {
    const count = (state, some = modules) =>
      some.flatMap(({ children }) => [...children.allTests(state)]).length;
    const others = modules.filter(({ moduleId }) => !moduleId.endsWith(NEEDS_ORACLE));
    if (count('skipped', others) > 0) {
      console.error('Only tests that need an Oracle server may be skipped when CI is set.');
      process.exitCode = 1;
    }
    console.log(`${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
  },
};
