import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Event } from '../../domain/events/schemas.ts';
import { sample } from '../../test/samples.ts';
import { type Day, writeDay } from '../day.ts';

/** The morning ends in the rush hour. */
export const NOW = '2027-01-04T08:30:00+01:00';
const AN_HOUR_LATER = '2027-01-04T09:30:00+01:00';

/** Its parts are lines of JSON. */
export interface SimulatedDay {
  readonly name: string;
  readonly files: Day;
  readonly plan: readonly string[];
  readonly morning: readonly string[];
  readonly nextHour: readonly string[];
}

export interface Inputs {
  readonly folder: string;
  readonly small: SimulatedDay;
  readonly national: SimulatedDay;
}

export async function simulatedDay(folder: string, seed: number, scale: number): Promise<SimulatedDay> {
  const files = await writeDay(folder, seed, scale);
  const linesOf = async (file: string): Promise<string[]> =>
    (await readFile(file, 'utf8')).trimEnd().split('\n');
  const [plan, live] = [await linesOf(files.plan), await linesOf(files.live)];
  const [now, later] = [NOW, AN_HOUR_LATER].map((time) =>
    live.findIndex((line) => JSON.parse(line).at >= time),
  );
  const name = scale === 1 ? 'National' : 'Small';
  return { name, files, plan, morning: live.slice(0, now), nextHour: live.slice(now, later) };
}

export const eventsOf = (lines: readonly string[]): Event[] => lines.map((line) => JSON.parse(line));

export const BELGIUM = {
  plan: ['--plan', sample('gtfs', 'nmbs-2019', 'gtfs.zip'), '--date', '2019-06-04'],
  capture: sample('gtfs', 'nmbs-2019', 'rt', 'trip-updates-20190604T151408Z.pb'),
};

export function hasSamples(): boolean {
  if (existsSync(sample())) return true;
  console.warn(`Real feeds are left out: there is no ${sample()}; set OMLOOP_SAMPLES`);
  return false;
}
