import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { launchChromium } from '../servers/chromium.ts';
import { eventually } from '../servers/witness.ts';

const TIMEOUT_MILLISECONDS = 45_000;

/** Opens pages in one headless Chromium, until the test ends. Each has its own storage, as at another desk. */
export async function openBrowser() {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  return async (url: string, options = {}) => {
    // The browser's zone is not the network's, and must never show.
    const page = await browser.newPage({
      viewport: { width: 1920, height: 1080 },
      locale: 'en-GB',
      timezoneId: 'Asia/Tokyo',
      ...options,
    });
    page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    const desk = deskOn(page);
    await page.goto(url);
    await desk.shows('Live');
    return desk;
  };
}

export const openPage = async (url: string, options = {}) => (await openBrowser())(url, options);

/** Waits until a locator finds one element for each of these texts, in order. */
export const reads = (locator, ...texts: (string | RegExp)[]) =>
  eventually(async () =>
    expect((await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))).toEqual(
      texts.map((text) =>
        text instanceof RegExp ? expect.stringMatching(text) : expect.stringContaining(text),
      ),
    ),
  );

function deskOn(page: Page) {
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const rows = page.getByRole('treeitem');
  return {
    page,
    errors,
    region,
    rows,
    shows: (text: string) => page.getByText(text, { exact: true }).first().waitFor(),
    lists: (...texts: (string | RegExp)[]) => reads(rows, ...texts),
    press: (name: string, within = page) => within.getByRole('button', { name, exact: true }).first().click(),
    /** Waits for a command's outcome, and gives it. */
    async hears(text: string | RegExp) {
      const outcome = page.getByRole('log').getByRole('article').filter({ hasText: text }).last();
      await outcome.waitFor();
      return outcome;
    },
    /** Selects the first conflict, and waits until its working has this text. */
    async explains(text: string | RegExp) {
      await rows.first().click();
      await page.keyboard.press('ArrowRight');
      await rows.nth(1).click();
      await reads(region('Detail'), text);
    },
    async expectAccessible() {
      // The page's content security policy forbids a script tag.
      await page.evaluate(`window.axe ?? void function () { ${axe.source} }()`);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate<axe.AxeResults>(
          "axe.run({ resultTypes: ['violations'] })",
        );
        const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        const findings = grave.flatMap(({ nodes }) =>
          nodes.map((node) => `${node.html} ${node.failureSummary}`),
        );
        expect.soft(findings, colorScheme).toEqual([]);
      }
    },
  };
}
