import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Event } from '../../domain/events/schemas.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import type { Day } from '../day.ts';

const { day, seed, scale }: { day: Day; seed: number; scale: number } = JSON.parse(process.argv[2]);
const simulation = simulate({ seed, scale });
for (const part of ['plan', 'live'] as const)
  await pipeline(inParts(simulation[part]()), createWriteStream(day[part]));

function* inParts(events: Iterable<Event>): Generator<string> {
  let text = '';
  for (const event of events) {
    text += `${JSON.stringify(event)}\n`;
    if (text.length < 100_000) continue;
    yield text;
    text = '';
  }
  yield text;
}
