import { once } from 'node:events';
import type { Event } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY, MINUTE, toSeconds } from '../../domain/time.ts';
import { type SimulationOptions, simulate } from '../../pipelines/simulator/simulate.ts';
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
  const until = flags.until?.padStart(5, '0');
  if (speed === undefined)
    return writeAtOnce(eventsUntil(simulation.plan(), simulation.live(), until), options.days ?? 1);
  const pace = { speed, from: simulation.landmarks.tree - MINUTE, bookmark: flags.bookmark };
  return writeLive(eventsUntil(asWhole(simulation.plan()), simulation.live(), until), pace);
}

/** Sent loose, a plan's trips and duties take different topics, and each trip is uncovered for a moment. */
function* asWhole(events: Iterable<Event>): Generator<Event> {
  const plan = 'first-plan';
  const all = [...events];
  for (const event of all) yield { ...event, plan };
  yield { type: 'plan.activated', at: all[0].at, source: all[0].source, plan };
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
function* eventsUntil(
  plan: Iterable<Event>,
  live: Iterable<Event>,
  time: string | undefined,
): Generator<Event> {
  let end = '~';
  for (const event of plan) {
    if (time) end = `${event.at.slice(0, 10)}T${time}`;
    yield event;
  }
  for (const event of live) {
    if (event.at >= end) return;
    yield event;
  }
}
