import { type Logger, pino } from 'pino';
import { type Config, loadConfig } from '../config.ts';
import { type Service, startService } from '../service.ts';
import type { Flags } from './terminal.ts';

const LONGEST_STOP_MILLISECONDS = 15_000;

export async function serve(flags: Flags): Promise<void> {
  await runService(await loadConfig(flags), (service, log) => {
    log.info({ url: service.url, stream: service.loop.head.stream }, `listening on ${service.url}`);
    for (const { name, error } of service.around.feeds.flatMap((feed) => feed.status())) {
      if (error) log.warn({ feed: name }, error);
    }
  });
}

/** Runs the service until a signal, or a fault that it cannot recover from, and then stops it cleanly. */
export async function runService(
  config: Config,
  started: (service: Service, log: Logger) => void,
): Promise<void> {
  const log = pino({
    level: config.logLevel,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, resolve);
  });
  const service = await startService(config, log);
  const failed = new Promise<Error>((resolve) => service.loop.on('fatal', resolve));
  started(service, log);

  const reason = await Promise.race([signalled, failed]);
  if (reason instanceof Error) {
    log.fatal({ err: reason }, 'cannot go on');
    process.exitCode = 1;
  } else log.info({ signal: reason }, 'stopping');
  setTimeout(() => process.exit(1), LONGEST_STOP_MILLISECONDS).unref();
  await service.stop();
  log.info('stopped');
}
