import { setFlagsFromString } from 'node:v8';

/** The default is larger, and takes 100 MB more in all. */
export const YOUNG_GENERATION = '--max-semi-space-size=16';

/**
 * Holds V8 back, which on a machine with memory to spare lets the heap grow to four times its live data.
 * This may start the process afresh under the same id, so it must come before any other work.
 */
export function keepHeapSmall(): void {
  const { execPath, execArgv, argv, env, execve, platform } = process;
  const chosen = /semi.space/.test(`${execArgv} ${env.NODE_OPTIONS}`);
  // The young generation can be sized only at start.
  if (execve && !chosen && platform !== 'win32')
    execve(execPath, [execPath, YOUNG_GENERATION, ...execArgv, ...argv.slice(1)]);
  setFlagsFromString('--heap-growing-percent=15');
  // What a plan makes lives long, so V8 would make every later forecast and finding in the old generation too.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
