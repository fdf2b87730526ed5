import { once } from 'node:events';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, MINUTE, toSeconds } from '../../domain/time.ts';
import { type Simulation, type SimulationOptions, simulate } from '../../pipelines/simulator/simulate.ts';
import { type Pace, paced } from './pace.ts';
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
  const speed = numberFlag(flags, 'speed');
  if (speed !== undefined && speed <= 0) throw new Refusal('--speed must be above 0');
  if (speed === undefined && flags.bookmark !== undefined) throw new Refusal('--bookmark needs --speed');

  const simulation = simulate(options);
  const events = eventsUntil(simulation, flags.until?.padStart(5, '0'));
  if (speed === undefined) await writeAtOnce(events, options.days ?? 1);
  else await writeLive(events, { speed, from: simulation.landmarks.tree - MINUTE, bookmark: flags.bookmark });
}

const lineOf = (event: Event): string => `${JSON.stringify(event)}\n`;

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

async function writeLive(events: Iterable<Event>, pace: Pace): Promise<void> {
  for await (const part of paced(events, pace)) await write(part.map(lineOf).join(''));
}

async function writeAtOnce(events: Iterable<Event>, days: number): Promise<void> {
  const progress = new Progress();
  let start: number | undefined;
  let chunk = '';
  for (const event of events) {
    chunk += lineOf(event);
    if (chunk.length < CHUNK_CHARACTERS) continue;
    await write(chunk);
    chunk = '';
    start ??= toSeconds(event.at);
    if (!process.stdout.isTTY) progress.show('Simulating', toSeconds(event.at) - start, days * DAY);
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
