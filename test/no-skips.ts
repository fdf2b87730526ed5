import type { Reporter } from 'vitest/node';

/** Fails a run in which any test did not run, and ends it with a plain count. */
export const noSkips: Reporter = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap(({ children }) => [...children.allTests(state)]).length;
    if (count('skipped') > 0) {
      console.error('No test may be skipped when CI is set.');
      process.exitCode = 1;
    }
    console.log(`${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`);
  },
};
