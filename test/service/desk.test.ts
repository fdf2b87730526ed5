import { expect, test } from 'vitest';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { feedFiles, MONDAY, writeFolder } from '../gtfs/small-feed.ts';
import { eventually } from '../servers/witness.ts';
import { running, runningShuttle } from './running.ts';
import { at, DATE, delay } from './shuttle.ts';

/** The maps as they stood at the last whole frame. */
function pictureOf(messages) {
  const frames = messages.filter(({ type }) => type === 'frame');
  const maps = {};
  for (const { changes } of frames.slice(0, frames.findLastIndex(({ whole }) => whole) + 1)) {
    for (const [name, entries] of Object.entries(changes)) {
      maps[name] ??= {};
      for (const [key, value] of entries) {
        if (value === null) delete maps[name][key];
        else maps[name][key] = value;
      }
    }
  }
  return Object.fromEntries(Object.entries(maps).filter(([, map]) => Object.keys(map).length > 0));
}

test('a desk gets the railway, and then what changes', async () => {
  const { listen, command } = await runningShuttle();
  const { messages } = await listen('view=desk');
  const [{ id }] = (await command(delay(10))).opened;
  await command({ type: 'conflict.acknowledged', conflict: id, by: 'north', note: 'Called the driver' });

  await eventually(() =>
    expect(pictureOf(messages)).toMatchObject({
      trips: { [`${DATE}/3023`]: { delays: [0, 360, 360, 360], pieces: [{ unit: '9547' }] } },
      conflicts: { [id]: { kind: 'late-turnaround' } },
      conflictMarks: { [id]: { acknowledged: { by: 'north' }, notes: [{ text: 'Called the driver' }] } },
    }),
  );
  expect(messages.at(-1).status).toMatchObject({ timeZone: '+01:00', seq: 1, ready: true });
});

test('a cancelled trip stays with the unit that would have run it', async () => {
  const { listen, command } = await runningShuttle();
  const { messages } = await listen('view=desk');
  const shown = () => pictureOf(messages).trips[`${DATE}/3023`];
  await command({ type: 'trip.cancelled', trip: '3023', date: DATE });
  await eventually(() =>
    expect(shown()).toMatchObject({ pieces: [], gaps: [{ from: 0, to: 1, unit: '9547' }] }),
  );

  await command({
    type: 'duty.assigned',
    duty: shown().gaps[0].duty,
    date: DATE,
    unit: '9550',
    after: at('08:30'),
  });
  await eventually(() => expect(shown().gaps).toMatchObject([{ unit: '9550' }]));
});

test('desks that followed a morning, stalled through it or came after it all have one picture', async () => {
  const { listen, command, conflicts } = await running();
  const simulation = simulate({ scale: 0.2 });
  const [follower, stalled] = [await listen('view=desk'), await listen('view=desk')];
  stalled.socket.pause();
  await command([...simulation.plan()]);
  const morning = [...simulation.live()].filter((event) => event.at < at('08:00'));
  while (morning.length > 0) await command(morning.splice(0, 200));
  stalled.socket.resume();
  const latecomer = await listen('view=desk');

  const open = Object.fromEntries((await conflicts()).map((conflict) => [conflict.id, conflict]));
  expect(Object.keys(open)).not.toEqual([]);
  await eventually(() => expect(pictureOf(latecomer.messages).conflicts).toEqual(open));
  expect(latecomer.messages[0].whole).toBe(false);
  for (const { messages } of [follower, stalled])
    await eventually(() => expect(pictureOf(messages)).toEqual(pictureOf(latecomer.messages)));
});

test('an outcome waits for its client, also through a restart, and is then sent no more', async () => {
  const first = await runningShuttle();
  const { command } = await first.command(delay(10), 'client=north');
  await first.stop();

  const second = await running({ data: first.data });
  const [other, own] = [await second.listen('client=south'), await second.listen('client=north')];
  await eventually(() =>
    expect(own.messages[1]).toMatchObject({ type: 'outcome', command, status: 'applied' }),
  );
  await own.heard();
  await own.heard();
  expect(await other.heard()).toEqual(['snapshot 1']);

  await second.command(delay(11));
  await second.stop();
  const { listen, get } = await running({ data: first.data });
  const again = await listen('client=north');
  await get(`/api/commands/${command}`);
  expect(await again.heard()).toEqual(['snapshot 2']);
});

test("a what-if's events apply once, and another desk's are then refused with the reason", async () => {
  const { post, command } = await runningShuttle();
  await command(delay(10));
  const assign = async (unit) =>
    (await post('/api/what-if', { type: 'duty.assigned', duty: 'A1', date: DATE, unit, after: at('08:30') }))
      .body;
  const [north, south] = [await assign('9548'), await assign('9549')];
  const signed = north.events.map((event) => ({ ...event, by: 'north' }));

  expect(await command(signed)).toMatchObject({ status: 'applied', closed: north.closed });
  expect(await command(signed)).toMatchObject({ status: 'superseded' });
  expect(await command(south.events)).toMatchObject({
    status: 'rejected',
    rejected: [expect.stringMatching(/^stale: .* unit 9547 has changed .* by north, at 07:55$/)],
  });
});

test.each([
  ['gtfs', ['plan']],
  ['sheets', ['sheets']],
  ['plan', ['plan', 'sheets']],
])('the feed %s has loaded, and is not shown or measured as one without data', async (name, given) => {
  const folders = {
    plan: writeFolder(feedFiles(['3020 block=A1: A 08:00, C 08:27'])),
    sheets: writeFolder({ 'units.csv': 'Unit,Type\n101,Metro\n' }),
  };
  const flags = Object.fromEntries(given.map((option) => [option, folders[option]]));
  const { ready, listen, get } = await running({ ...flags, date: MONDAY });
  await ready();
  const { messages } = await listen('view=desk');
  expect((await get('/health/ready')).feeds).toMatchObject([{ name, age: null }]);
  expect(await get('/metrics')).not.toContain('omloop_feed_age_seconds{');
  await eventually(() => expect(messages.at(-1).status.feeds).toEqual([]));
});
