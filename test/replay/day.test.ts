import { expect, test } from 'vitest';
import { RULES } from '../../domain/rules/index.ts';
import { toSeconds } from '../../domain/time.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { REPLAY_OPTIONS } from '../../src/cli/declare-replay.ts';
import { loadConfig } from '../../src/config.ts';
import { Extent } from '../../src/replay/extent.ts';
import { replayPeriod } from '../../src/replay/period.ts';
import { Sources } from '../../src/replay/sources.ts';
import { routeTo } from '../../src/replay/starts.ts';
import { changeStore, recording } from './recording.ts';

const scale = Number(process.env.OMLOOP_SCALE ?? 0.1);
const seed = Number(process.env.OMLOOP_SEED ?? 1);

/** Parts of about three minutes. */
function* partsOf(events) {
  let part = [];
  for (const event of events) {
    if (part.length > 0 && toSeconds(event.at) > toSeconds(part[0].at) + 170) {
      yield part;
      part = [];
    }
    part.push(event);
  }
  yield part;
}

/** Tries a fix that is dropped, applies one, sends it again when it is stale, and sends what is wrong. */
async function meddle({ get, post, command, conflicts }, statuses: Set<string>) {
  const [conflict] = (await conflicts()).filter(({ units }) => units.length > 0);
  const { date, units: [unit] = [] } = conflict ?? {};
  if (!unit) return;
  await post('/api/what-if', { type: 'defect.reported', defect: 'tried', unit, effect: 'immobile' });
  await command({ type: 'conflict.acknowledged', conflict: conflict.id });
  const [fix] = (await get(`/api/conflicts/${conflict.id}/fixes`)).fixes;
  for (const events of fix ? [fix.events, fix.events.map((event) => ({ ...event, id: undefined }))] : [])
    statuses.add(`decision ${(await command(events)).status}`);
  const wrong = { type: 'trip.delayed', date, trip: conflict.trips[0] ?? 'none', call: 999, delay: 60 };
  statuses.add(`report ${(await command(wrong)).status}`);
  statuses.add(`report ${(await command({ ...wrong, trip: 'unknown' })).status}`);
}

async function liveDay() {
  const simulation = simulate({ scale, seed });
  const flags = { timeZone: simulation.timeZone };
  let service = await recording(flags);
  const { data } = service;
  const listeners = [await service.listen()];
  const [seen, statuses] = [[], new Set<string>()];
  const send = async (events) => expect((await service.post('/api/events', events)).status).toBe(202);
  await send([...simulation.plan()]);
  for (const [index, part] of [...partsOf(simulation.live())].entries()) {
    await send(part);
    if (index % 60 === 45) await meddle(service, statuses);
    if (index % 100 === 60) await service.archive();
    if (index % 110 === 30) seen.push(await service.get('/api/conflicts'));
    if (index !== 110 && index !== 230) continue;
    await listeners.at(-1).heard();
    const { seq } = await service.get('/api/status');
    await service.stop();
    service = await recording({ ...flags, data, ...(index === 230 && { tolerance: 20, turnTime: 240 }) });
    listeners.push(await service.listen(`after=${seq}`));
  }
  await listeners.at(-1).heard();
  await service.archive({ snapshot: false });
  const messages = listeners.flatMap(({ messages }) => messages).filter(({ type }) => type === 'change');
  return { service, seen, statuses, live: messages.map(({ type, stream, seq, ...change }) => change) };
}

/** What a replay itself gives, from the last start at or before a time. */
async function changesFrom(data: string, time: number) {
  const sources = await Sources.open(await loadConfig({ data }, REPLAY_OPTIONS, {}));
  const extent = await Extent.of(sources);
  const [start] = (await routeTo(sources, time)) ?? [];
  const changes = [];
  const run = { sources, extent, terms: { rules: RULES }, from: start?.time ?? 0, to: extent.end };
  const { gaps } = await replayPeriod(run, { step: (_, __, replayed) => changes.push(...replayed) });
  await sources.close();
  return { start, changes, gaps };
}

test('a replayed day gives exactly the changes that were published live', { timeout: 900_000 }, async () => {
  const { service, seen, statuses, live } = await liveDay();
  const { data } = service;
  expect([...statuses].sort()).toEqual([
    'decision applied',
    'decision rejected',
    'report pending',
    'report rejected',
  ]);
  expect(live.length).toBeGreaterThan(1000);

  // Forwards, and then back: a little, and a long way.
  const ask = ({ now }) => service.get(`/api/history/conflicts?at=${now}`);
  for (const then of seen) expect(await ask(then)).toEqual({ ...then, at: then.now });
  await service.get(`/api/history/picture?at=${new Date(Date.parse(seen[2].now) + 1_800_000).toISOString()}`);
  expect(await ask(seen[2])).toEqual({ ...seen[2], at: seen[2].now });
  await service.stop();

  await changeStore(data, 'DELETE FROM omloop_journal WHERE batch < 350');
  expect(await changesFrom(data, 0)).toEqual({ changes: live, gaps: [] });
  const { start, ...fromSnapshot } = await changesFrom(data, toSeconds(seen[1].now));
  expect(start.seq).toBeGreaterThan(0);
  expect(fromSnapshot).toEqual({ changes: live.slice(start.seq), gaps: [] });
});
