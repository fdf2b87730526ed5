import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_BACKLOG_BYTES } from '../../src/http/stream.ts';
import { eventually } from '../servers/witness.ts';
import { running, runningShuttle } from './running.ts';
import { at, delay, shuttle } from './shuttle.ts';

test('a client gets a snapshot, and then every change', async () => {
  const { command, listen, get } = await runningShuttle();
  await command(delay(10));
  const snapshot = await get('/api/conflicts');
  const { heard, messages } = await listen();

  for (const minutes of [11, 0, 12]) await command(delay(minutes));

  expect(await heard()).toEqual(['snapshot 1', 'updated 2', 'closed 3', 'opened 4']);
  const same = { stream: snapshot.stream, conflict: { id: snapshot.conflicts[0].id } };
  expect(messages).toMatchObject([snapshot, same, { ...same, reason: 'resolved' }, same]);
});

test('a client resumes by seq, across a restart, unless its history is another', async () => {
  const first = await runningShuttle();
  for (const minutes of [10, 11]) await first.command(delay(minutes));
  const { stream } = await first.get('/api/conflicts');
  const closed = once((await first.listen()).socket, 'close');
  await first.stop();
  const GOING_AWAY = 1001;
  expect((await closed)[0]).toBe(GOING_AWAY);

  const { command, listen } = await running({ data: first.data });
  await command(delay(0));
  const heard = async (query) => (await listen(query)).heard();

  expect(await heard(`stream=${stream}&after=0`)).toEqual(['opened 1', 'updated 2', 'closed 3']);
  expect(await heard(`stream=${stream}&after=2`)).toEqual(['closed 3']);
  expect(await heard(`stream=${stream}&after=3`)).toEqual([]);
  expect(await heard(`stream=${stream}&after=4`)).toEqual(['snapshot 3']);
  expect(await heard('stream=other&after=2')).toEqual(['snapshot 3']);
  await expect(listen('after=soon')).rejects.toThrow('400');
});

test("a command's outcome goes to its own client alone, also when it settles later", async () => {
  const { command, listen } = await running();
  const [own, other, nameless] = [
    await listen('client=desk-1'),
    await listen('client=desk-2'),
    await listen(),
  ];

  const { command: id } = await command(delay(10), 'client=desk-1');
  await command(shuttle());

  expect(await own.heard()).toEqual(['snapshot 0', 'outcome pending', 'opened 1', 'outcome applied']);
  expect(own.messages[3]).toMatchObject({ command: id, opened: [{ shortfall: 360 }] });
  for (const { heard } of [other, nameless]) expect(await heard()).toEqual(['snapshot 0', 'opened 1']);
});

test('a client that sends too much is cut off, and others go on', async () => {
  const { command, listen } = await runningShuttle();
  const [noisy, quiet] = [await listen(), await listen()];

  noisy.socket.send('x'.repeat(10_000));
  await once(noisy.socket, 'close');
  await command(delay(10));

  expect(await quiet.heard()).toEqual(['snapshot 0', 'opened 1']);
});

test('a client that stops reading is cut off at its backlog, and others go on', async () => {
  const { command, listen } = await running();
  // Long ids make long changes.
  const copies = (events) =>
    Array.from({ length: 200 }, (_, copy) =>
      JSON.parse(JSON.stringify(events).replace(/"(302[03]|A1|954\d)"/g, `"$1-${copy}-${'x'.repeat(240)}"`)),
    ).flat();
  await command(copies(shuttle()));
  const [slow, quick] = [await listen(), await listen()];
  let sentBytes = 0;
  quick.socket.on('message', (data) => {
    sentBytes += data.length;
  });
  slow.socket.pause();

  // The system's own buffers take some too.
  let rounds = 0;
  while (sentBytes < 1.5 * MAX_BACKLOG_BYTES) await command(copies([delay(10 + (rounds++ % 2))]));
  slow.socket.resume();

  const CUT_OFF = 1006;
  expect((await once(slow.socket, 'close'))[0]).toBe(CUT_OFF);
  expect(await quick.heard()).toHaveLength(1 + 200 * rounds);
  expect(slow.messages.length).toBeLessThan(quick.messages.length / 2);
});

test('the wall clock stamps events, refuses the future, and closes a conflict with no event', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(at('07:55')) });
  onTestFinished(() => void vi.useRealTimers());
  const { command, listen } = await runningShuttle({ clock: 'wall' });
  const { messages } = await listen();

  expect(await command(delay(10, { at: undefined }))).toMatchObject({ opened: [{ shortfall: 360 }] });
  expect((await command(delay(0, { at: at('08:01') }))).rejected).toEqual([
    expect.stringContaining('5 minutes ahead'),
  ]);
  vi.setSystemTime(new Date(at('08:44')));

  await eventually(() =>
    expect(messages.at(-1)).toMatchObject({ seq: 2, change: 'closed', reason: 'overtaken' }),
  );
});
