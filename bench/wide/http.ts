import { join } from 'node:path';
import type { Snapshot } from '../../domain/api.ts';
import { MINUTE, toIso, toSeconds } from '../../domain/time.ts';
import { runOmloop } from '../command.ts';
import { startServe } from '../service.ts';
import { percentile } from '../statistics.ts';
import { eventsOf, type Inputs, NOW, type SimulatedDay } from './inputs.ts';
import { counted, type Line, openDesk, openStream, timed, watched } from './lines.ts';
import { apply, ask, postInParts, posting } from './requests.ts';

const SINGLE_EVENTS = 200;
const SEARCHES = 5;

/** A service on SQLite in the morning rush: what it is asked, and then the worst that it is told. */
export async function* overHttp({ folder, small, national }: Inputs): AsyncGenerator<Line> {
  for (const day of [small, national]) {
    const { url, stop } = await startServe(['--data', join(folder, `http-${day.name}`)]);
    try {
      for (const part of [feed, question, disrupt])
        for await (const line of part(url, day))
          yield { ...line, input: [day.name, line.input].filter(Boolean).join(', ') };
    } finally {
      await stop();
    }
  }
}

async function* feed(url: string, { plan, morning }: SimulatedDay): AsyncGenerator<Line> {
  const request = posting(plan);
  const loaded = await watched(url, () => apply(url, request));
  yield { work: 'HTTP: a plan', input: counted(plan.length, 'events'), ...loaded };
  const bulk = morning.slice(0, -SINGLE_EVENTS);
  const posted = await watched(url, () => postInParts(url, bulk));
  yield { work: 'HTTP: a morning, 1,000 at a time', input: counted(bulk.length, 'events'), ...posted };
  const times: number[] = [];
  for (const line of morning.slice(-SINGLE_EVENTS))
    times.push((await timed(() => postInParts(url, [line]))).seconds);
  yield {
    work: 'HTTP: one event, stored',
    input: `median of ${times.length}`,
    seconds: percentile(times, 0.5),
  };
}

async function* question(url: string, day: SimulatedDay): AsyncGenerator<Line> {
  const station = busiestStation(day);
  const { conflicts } = await ask<Snapshot>(url, 'conflicts');
  const input = counted(conflicts.length, 'conflicts');
  yield { work: 'HTTP: the open conflicts', input, ...(await timed(() => ask(url, 'conflicts'))) };
  const snapshot = await timed(async () => (await openStream(url, '', '{"type":"snapshot"')).terminate());
  yield { work: 'WebSocket: the snapshot', input, ...snapshot };
  const picture = await timed(async () => (await openDesk(url)).terminate());
  yield { work: "WebSocket: the desk's picture", input: '', ...picture };

  for (const [map, where] of [
    ['units', 'carriages > 4'],
    ['trips', `station = '${station}'`],
  ]) {
    const { seconds, output } = await runOmloop(['query', map, where, '--url', url], 0);
    yield { work: `\`query ${map} "${where}"\``, input: /[\d,]+ entr\w+/.exec(output)?.[0] ?? '', seconds };
  }

  const tried = await watched(url, () => ask(url, 'what-if', posting([blockage(station)])));
  yield { work: 'What-if: the busiest station blocked', input: station, ...tried };
  const ahead = conflicts.filter(({ overdue }) => !overdue);
  const asked = ahead.filter((_, index) => index % Math.ceil(ahead.length / SEARCHES) === 0);
  const searched = await watched(url, async () => {
    for (const { id } of asked) await ask(url, `conflicts/${id}/fixes`);
  });
  const seconds = searched.seconds / asked.length;
  yield { work: 'Fixes for a conflict', input: `mean of ${asked.length}`, ...searched, seconds };
}

async function* disrupt(url: string, day: SimulatedDay): AsyncGenerator<Line> {
  const station = busiestStation(day);
  const blocked = await watched(url, () => apply(url, posting([blockage(station)])));
  yield { work: 'The busiest station blocked for three hours', input: station, ...blocked };

  const plan = aMinuteLater(day);
  const request = posting(plan);
  const replaced = await watched(url, () => apply(url, request));
  yield { work: 'A whole plan replaced', input: counted(plan.length, 'events'), ...replaced };
}

function busiestStation({ plan }: SimulatedDay): string {
  const calls = new Map<string, number>();
  for (const event of eventsOf(plan))
    if (event.type === 'trip.set')
      for (const { station } of event.calls) calls.set(station, (calls.get(station) ?? 0) + 1);
  return [...calls].sort(([, a], [, b]) => b - a)[0][0];
}

function blockage(from: string): string {
  const end = toIso(toSeconds(NOW) + 180 * MINUTE);
  return JSON.stringify({ type: 'blockage.set', at: NOW, blockage: 'busiest', from, start: NOW, end });
}

/** A new plan, in which every trip has other times. */
function aMinuteLater({ plan }: SimulatedDay): string[] {
  const later = (name: string, value: unknown): unknown =>
    value && (name === 'arrival' || name === 'departure') ? toIso(toSeconds(String(value)) + MINUTE) : value;
  const stamp = { at: NOW, id: undefined, plan: 'later' };
  const events = eventsOf(plan)
    .filter(({ type }) => type === 'trip.set' || type === 'duty.set')
    .map((event) => JSON.stringify({ ...event, ...stamp }, later));
  return [...events, JSON.stringify({ type: 'plan.activated', ...stamp })];
}
