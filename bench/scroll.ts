import type { Snapshot } from '../domain/api.ts';
import { launchChromium } from '../test/servers/chromium.ts';
import type { Replay } from './posting.ts';
import { percentile } from './statistics.ts';

const SECONDS = 10;
const SPEED = 1;

/** Runs in the page: scrolls to and fro at 1,500 pixels a second, and gives the time between frames. */
const SCROLL = `async (box, seconds) => {
  const gaps = [];
  let [way, before] = [1, await new Promise(requestAnimationFrame)];
  for (const end = before + 1000 * seconds; before < end; ) {
    const now = await new Promise(requestAnimationFrame);
    box.scrollTop += 1.5 * way * (now - before);
    if (box.scrollTop + box.clientHeight >= box.scrollHeight - 1) way = -1;
    if (box.scrollTop <= 0) way = 1;
    gaps.push(now - before);
    before = now;
  }
  return { gaps, pixels: box.scrollHeight };
}`;

/** Scrolls the desk's list, with the storm unfolded, and its duty chart in Chromium, while the storm goes on. */
export async function scroll(url: string, replay: Replay): Promise<Record<string, Record<string, number>>> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    const started = performance.now();
    await page.goto(url);
    await page.getByText('Live', { exact: true }).waitFor({ timeout: 120_000 });
    const opening = (performance.now() - started) / 1000;
    const { conflicts } = (await (await fetch(`${url}/api/conflicts`)).json()) as Snapshot;
    console.log(`The desk opened in ${opening.toFixed(1)} s, with ${conflicts.length} conflicts.`);

    await page.getByRole('treeitem').filter({ hasText: /storm/i }).first().click();
    await page.keyboard.press('ArrowRight');
    // The list holds its order while it has the pointer or the focus, which would make this easier.
    await page.getByRole('searchbox').first().focus();
    await page.mouse.move(0, 0);

    const figures: Record<string, Record<string, number>> = {};
    for (const id of ['incidents', 'duty-chart']) {
      const box = `document.querySelector('[data-testid="${id}"]')`;
      const [{ gaps, pixels }] = await Promise.all([
        page.evaluate<{ gaps: number[]; pixels: number }>(`(${SCROLL})(${box}, ${SECONDS})`),
        replay.play(SECONDS, SPEED),
      ]);
      figures[id] = {
        pixels,
        'frames a second': Math.round(gaps.length / SECONDS),
        'p99 frame, ms': Math.round(percentile(gaps, 0.99)),
      };
    }
    return figures;
  } finally {
    await browser.close();
  }
}
