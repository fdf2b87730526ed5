import { expect, test } from 'vitest';
import { built } from '../cli/command.ts';
import { describeSamples, sample } from '../samples.ts';
import { openPage, reads } from './browser.ts';
import { ownTopics } from './on-kafka.ts';

// In block 101, trip 59246557 reaches Long Beach at 07:27, and 59246744 leaves there at 07:40. The feed states no
// turn time, so it is 3 minutes. A delay of 15 makes the train ready at 07:45, and the next turn, of 15, absorbs that.
const delayOf = (minutes: number, clock: string) => ({
  key: '59246557',
  value: JSON.stringify({
    type: 'trip.delayed',
    at: `2024-01-12T${clock}:00-08:00`,
    trip: '59246557',
    date: '2024-01-12',
    delay: 60 * minutes,
  }),
});

const LATE_TURNAROUND = {
  kind: 'late-turnaround',
  station: '80101S',
  trips: ['59246557', '59246744'],
  duties: ['101'],
  dueAt: '2024-01-12T07:40:00-08:00',
  shortfall: 300,
};

describeSamples('with the Los Angeles timetable', () => {
  test('a delay on Kafka comes out on Kafka and in the browser, and outlasts kill -9', async () => {
    const { serveArgs, produce, follow } = ownTopics();
    const args = [...serveArgs, '--plan', sample('gtfs', 'la-metro-rail-2024', 'gtfs.zip')];
    const first = await built.serve(args);
    const changes = await follow('conflicts');
    const { page, region, shows, lists, explains, errors } = await openPage(first.url);

    await produce('train-events', [delayOf(15, '07:00')]);

    const [opened] = await changes(1);
    expect(opened).toMatchObject({
      key: opened.conflict.id,
      seq: 1,
      change: 'opened',
      conflict: LATE_TURNAROUND,
    });
    expect(opened.conflict.message).toMatch(/Downtown Long Beach .* 07:42 .* 07:40: 5 min short/);
    await explains(opened.conflict.message);

    await first.stop('SIGKILL');
    await shows('Not connected');
    expect(await page.getByRole('alert').first().innerText()).toContain('may be out of date');

    const second = await built.serve(args, new URL(first.url).port);
    expect(await second.get('/api/conflicts')).toMatchObject({
      stream: opened.stream,
      seq: 1,
      conflicts: [opened.conflict],
    });
    await shows('Live');
    await lists('1 conflict', 'Late turnaround');

    await produce('train-events', [delayOf(17, '07:01')]);
    await reads(region('Detail'), '7 min short');
    // Rows stay while the pointer or the keyboard is on them.
    await region('Detail').getByRole('heading').first().click();
    await produce('train-events', [delayOf(10, '07:02')]);
    await lists();
    expect(await changes(3)).toMatchObject([
      opened,
      { key: opened.key, seq: 2, change: 'updated', conflict: { shortfall: 420 } },
      { key: opened.key, seq: 3, change: 'closed', reason: 'resolved' },
    ]);
    expect(errors).toEqual([]);
    expect(await second.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  });
});
