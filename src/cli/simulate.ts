import { once } from 'node:events';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, toSeconds } from '../../domain/time.ts';
import { type Simulation, type SimulationOptions, simulate } from '../../pipelines/simulator/simulate.ts';
import { type Flags, Progress } from './terminal.ts';

const CHUNK_CHARACTERS = 1 << 16;

export function numberFlag(flags: Flags, name: string): number | undefined {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new Refusal(`--${name} must be a number`);
  return Number(text);
}

export function simulationOptions(flags: Flags): SimulationOptions {
  const [seed, scale, days] = ['seed', 'scale', 'days'].map((name) => numberFlag(flags, name));
  return { seed, scale, days, date: flags.date };
}

export async function writeSimulation(flags: Flags): Promise<void> {
  const options = simulationOptions(flags);
  if (flags.until !== undefined && !/^([01]?\d|2[0-3]):[0-5]\d$/.test(flags.until)) {
    throw new Refusal('--until must be a time of day, such as 08:30');
  }
  const progress = new Progress();
  let start: number | undefined;
  let chunk = '';
  for (const event of eventsUntil(simulate(options), flags.until?.padStart(5, '0'))) {
    chunk += `${JSON.stringify(event)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    chunk = '';
    start ??= toSeconds(event.at);
    if (!process.stdout.isTTY)
      progress.show('Simulating', toSeconds(event.at) - start, (options.days ?? 1) * DAY);
  }
  progress.clear();
  process.stdout.write(chunk);
}

/** Stamps are in local time, so they compare with a time of day as text. */
function* eventsUntil(simulation: Simulation, time: string | undefined): Generator<Event> {
  let end = '~';
  for (const event of simulation.plan()) {
    if (time) end = `${event.at.slice(0, 10)}T${time}`;
    yield event;
  }
  for (const event of simulation.live()) {
    if (event.at >= end) return;
    yield event;
  }
}
