import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { loadConfig } from '../../src/config.ts';
import { SERVE_OPTIONS } from '../../src/options.ts';
import { startService } from '../../src/service.ts';
import { scratchFolder } from '../scratch.ts';
import { clientOf } from './client.ts';
import { shuttle } from './shuttle.ts';

/** A service in this process, on a free port, until the test ends. */
export async function running(flags: Record<string, unknown> = {}) {
  const config = await loadConfig(
    { data: scratchFolder(), port: 0, clock: 'events', ...flags },
    SERVE_OPTIONS,
    {},
  );
  const logged: string[] = [];
  const service = await startService(
    config,
    pino({ level: 'debug' }, { write: (line) => logged.push(line) }),
  );
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= service.stop();
    return stopped;
  };
  onTestFinished(stop);
  return { ...clientOf(service.url), data: config.data, logged, stop };
}

export async function runningShuttle(flags = {}) {
  const service = await running(flags);
  await service.command(shuttle());
  return service;
}
