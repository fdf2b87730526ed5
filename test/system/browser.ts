import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { eventually } from '../servers/witness.ts';

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error('no Chromium on PATH: install it, or name it in OMLOOP_TEST_CHROMIUM');
  return found;
}

/** The page in headless Chromium, until the test ends. */
export async function openPage(url: string) {
  const browser = await chromium.launch({
    executablePath: process.env.OMLOOP_TEST_CHROMIUM || findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(url);
  const shows = (text: string) => page.getByText(text, { exact: true }).waitFor();
  await shows('Live');
  return {
    page,
    errors,
    shows,
    /** Waits until the table has one row for each of these texts. */
    lists: (...texts: string[]) =>
      eventually(async () =>
        expect(await page.locator('tbody tr').allInnerTexts()).toEqual(
          texts.map((text) => expect.stringContaining(text)),
        ),
      ),
  };
}
