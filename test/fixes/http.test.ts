import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Search } from '../../domain/fixes/search.ts';
import { Searches } from '../../src/http/fixes.ts';
import { outAndBack } from '../domain/railway.ts';
import { running, runningShuttle } from '../service/running.ts';
import { at, DATE } from '../service/shuttle.ts';

async function treeOnTheLine() {
  const service = await running();
  const lines = readFileSync(new URL('../cases/tree-on-the-line.jsonl', import.meta.url), 'utf8');
  await service.command(
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  return service;
}

function lateInbound() {
  const day = outAndBack().at('08:05').delay('3020', '20 min');
  const { now } = day.engine;
  return new Search(day.engine, { conflicts: day.conflicts(), now, wall: now, language: 'en', name: 'fix' });
}

test('posting a fix gives exactly its stated effect, and makes the others stale', async () => {
  const service = await treeOnTheLine();
  const { fixes } = await service.get('/api/incidents/blockage%2Ftree/fixes');
  const [{ events, opened, updated, closed }, other] = fixes;
  expect(closed).toHaveLength(2);
  expect(await service.command(events)).toMatchObject({ status: 'applied', opened, updated, closed });
  expect(await service.conflicts()).toEqual([]);
  expect(await service.command(other.events)).toMatchObject({
    status: 'rejected',
    rejected: [expect.stringContaining('stale')],
  });
});

test('a fix for a blockage that has since been lifted cancels nothing', async () => {
  const service = await treeOnTheLine();
  const { fixes } = await service.get('/api/incidents/blockage%2Ftree/fixes');
  await service.command({ type: 'blockage.lifted', blockage: 'tree' });
  expect(await service.command(fixes[0].events)).toMatchObject({
    status: 'rejected',
    rejected: [expect.stringContaining('stale: a blockage')],
  });
});

test('a fix for a sick driver who is back cancels nothing', async () => {
  const service = await runningShuttle();
  const crew = { crewDuty: 'C1', date: DATE };
  await service.command({ type: 'crew-duty.set', ...crew, legs: [{ trip: '3023' }] });
  const [{ id }] = (await service.command({ type: 'crew.unavailable', ...crew })).opened;
  const { fixes } = await service.get(`/api/conflicts/${id}/fixes`);
  await service.command({ type: 'crew.available', ...crew });
  expect(await service.command(fixes[0].events)).toMatchObject({
    status: 'rejected',
    rejected: [expect.stringContaining("driver's absence")],
  });
});

test('a train that is on a blocked hop has no fix, and the answer says why', async () => {
  const service = await treeOnTheLine();
  const time = at('09:11');
  await service.command({ type: 'trip.departed', at: time, trip: '7310', date: DATE, call: 'BKL', time });
  const { id } = (await service.conflicts()).find(({ trips }) => trips.includes('7310'));
  expect(await service.get(`/api/conflicts/${id}/fixes`)).toEqual({
    fixes: [],
    reason: expect.stringMatching(/^The train has already left/),
  });
});

test('a conflict has fixes in each language, while it is open', async () => {
  const service = await treeOnTheLine();
  const [{ id }] = await service.conflicts();
  const { fixes } = await service.get(`/api/conflicts/${id}/fixes?lang=nl`);
  expect(fixes[0].summary).toBe('Kort keren in AC (7311, 7310).');
  for (const [path, status] of [
    [`conflicts/${id}/fixes?lang=fr`, 400],
    ['conflicts/none/fixes', 404],
    ['incidents/plan/fixes', 404],
  ]) {
    expect((await service.request(`/api/${path}`)).status).toBe(status);
  }
});

test('a search that nobody waits for does no more work', async () => {
  const search = lateInbound();
  expect(await new Searches().answer(search, () => false)).toEqual([]);
  expect(search.trials).toBe(0);
});

test('eight searches run at once, and a ninth is asked to come back', async () => {
  const searches = new Searches();
  const answers = await Promise.allSettled(Array.from({ length: 9 }, () => searches.answer(lateInbound())));
  expect(answers.map(({ status }) => status)).toEqual([...Array(8).fill('fulfilled'), 'rejected']);
  expect(answers[8]).toMatchObject({ reason: { status: 429 } });
  expect(await searches.answer(lateInbound())).not.toEqual([]);
});
