import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../domain/refusal.ts';
import { MAX_DAYS, simulate } from '../../pipelines/simulator/simulate.ts';
import { loadConfig } from '../config.ts';
import { SimulatedFeed } from '../feeds/simulated.ts';
import { runUntilStopped } from '../lifetime.ts';
import { ACCESS_OPTIONS, HOSTING_OPTIONS, KAFKA_OPTIONS, variableName } from '../options.ts';
import { startService } from '../service.ts';
import { numberFlag, simulationOptions } from './simulate.ts';
import type { Flags } from './terminal.ts';

export async function demo(flags: Flags): Promise<void> {
  const simulation = simulate({ ...simulationOptions(flags), days: MAX_DAYS });
  const speed = numberFlag(flags, 'speed') ?? 20;
  if (speed <= 0) throw new Refusal('--speed must be above 0');

  // Only the address and its sign-in come from variables: the others may name a real service's store and topics.
  const names = ['host', 'port', ...Object.keys(ACCESS_OPTIONS)].map(variableName);
  const variables = Object.fromEntries(names.map((name) => [name, process.env[name]]));
  const options = { ...HOSTING_OPTIONS, ...ACCESS_OPTIONS, ...KAFKA_OPTIONS };
  const config = await loadConfig({ logLevel: 'warn', ...flags }, options, variables);
  const data = flags.data ?? (await mkdtemp(join(tmpdir(), 'omloop-demo-')));
  try {
    await runUntilStopped(config, async (log) => {
      const service = await startService(
        { ...config, data, clock: 'events', timeZone: simulation.timeZone },
        log,
      );
      const { url, loop, around } = service;
      around.simulated = true;
      around.feeds.push(new SimulatedFeed(simulation, speed, loop, log));
      process.stdout.write(
        `Omloop is running a simulated Dutch day, at ${speed} times real speed.\n\n  ${url}\n\nStop it with Ctrl-C.\n`,
      );
      return service;
    });
  } finally {
    if (!flags.data) await rm(data, { recursive: true, force: true });
  }
}
