import { expect, onTestFinished, test, vi } from 'vitest';
import { paceFrames } from '../../web/state/pace.ts';

/** A desk that takes 100 ms to draw, and has just drawn its first frame. */
async function busyDesk() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const folded: string[] = [];
  const shown: string[] = [];
  const pace = paceFrames(({ whole, changes }) => {
    folded.push(...Object.keys(changes));
    if (!whole) return;
    shown.push(folded.join(''));
    vi.advanceTimersByTime(100);
  });
  const take = async (name: string, whole = true) => pace.take({ whole, changes: { [name]: [] } } as never);
  await take('a');
  return { take, shown, stop: pace.stop };
}

test('frames that come during a rest are shown as one when it ends', async () => {
  const { take, shown } = await busyDesk();
  await take('b');
  await take('c');
  expect(shown).toEqual(['a']);
  await vi.advanceTimersByTimeAsync(300);
  expect(shown).toEqual(['a', 'abc']);
});

test('half a commit is never shown, and nothing is after the connection is lost', async () => {
  const { take, shown, stop } = await busyDesk();
  await take('b');
  await take('c', false);
  await vi.advanceTimersByTimeAsync(1000);
  await take('d');
  await take('e');
  stop();
  await vi.advanceTimersByTimeAsync(1000);
  expect(shown).toEqual(['a', 'abcd']);
});
