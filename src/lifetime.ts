import type { Logger } from 'pino';
import type { Config } from './config.ts';
import { openLog } from './log.ts';

const LONGEST_STOP_MILLISECONDS = 15_000;

export interface Running {
  readonly failed?: Promise<Error>;
  stop(): Promise<void>;
}

/** Runs something until a signal, its parent's end, or a fault that it cannot recover from, and then stops it cleanly. */
export async function runUntilStopped(
  { logLevel }: Config,
  start: (log: Logger) => Promise<Running>,
): Promise<void> {
  const log = openLog(logLevel);
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(signal, () => resolve(signal));
  });
  const running = await start(log);

  const reason = await Promise.race([signalled, running.failed ?? signalled]);
  if (reason instanceof Error) {
    log.fatal({ err: reason }, 'cannot go on');
    process.exitCode = 1;
  } else log.info({ signal: reason }, 'stopping');
  setTimeout(() => process.exit(1), LONGEST_STOP_MILLISECONDS).unref();
  await running.stop();
  log.info('stopped');
}
