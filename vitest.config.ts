import { defineConfig } from 'vitest/config';
import { noSkips } from './test/no-skips.ts';

export default defineConfig({
  test: {
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    ...(process.env.CI && { reporters: ['default', noSkips] }),
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: ['test/system/**'],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/system/**/*.test.ts'],
          globalSetup: ['test/system/build.ts', 'test/servers/setup.ts'],
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
