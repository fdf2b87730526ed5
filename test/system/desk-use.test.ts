import { expect, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { DATE } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { late, startService } from './desk-plan.ts';

test('a failed unit is handled in Dutch, on a small screen, by keyboard alone', async () => {
  const service = await startService();
  const desk = await openPage(service.url, { locale: 'nl-NL', viewport: { width: 1280, height: 800 } });
  const { page, region, hears, lists } = desk;
  const { keyboard } = page;
  async function tabTo(target) {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((element) => element.matches(':focus'))); tabs++) {
      expect(tabs).toBeLessThan(20);
      await keyboard.press('Tab');
    }
  }

  await keyboard.press('r');
  await tabTo(page.getByRole('dialog').getByLabel('Treinstel'));
  await keyboard.type('240\n');
  await desk.shows('Treinstel 240 is niet bekend.');
  await keyboard.type('1');
  await tabTo(page.getByLabel('Omschrijving'));
  await keyboard.type('Deuren defect\n');
  await hears('Verwerkt Storing aan treinstel 2401');
  await lists('Deuren defect, treinstel 2401');

  for (const key of ['i', 'ArrowDown', 'a']) await keyboard.press(key);
  await lists('2 conflicten · bevestigd');
  await desk.expectAccessible();
  await keyboard.press('f');
  await tabTo(region('Details').getByRole('button', { name: 'Toepassen' }).first());
  for (const key of ['Tab', 'Enter']) await keyboard.press(key);
  await reads(region('Wat als'), 'Zou vervallen 2');
  await tabTo(region('Wat als').getByRole('button', { name: 'Toepassen' }));
  await keyboard.press('Enter');
  await hears(/Verwerkt.*Vervallen 2/);

  await keyboard.press('h');
  await reads(page.getByRole('table', { name: 'Open storingen' }), '2401 Buiten dienst Deuren defect 08:30');
  await keyboard.press('?');
  await page.getByRole('dialog', { name: 'Sneltoetsen' }).waitFor();
  await desk.expectAccessible();
  expect([await page.locator('html').getAttribute('lang'), desk.errors]).toEqual(['nl', []]);
});

test('an empty list says why it is empty', async () => {
  const bare = await built.serve(['serve', '--data', scratchFolder(), '--clock', 'events']);
  const { page, shows, press, lists, expectAccessible, errors } = await openPage(bare.url);
  await shows('No data: no trips are known, so nothing is checked.');
  await press('Settings');
  await expectAccessible();
  await press('Close');
  await expectAccessible();
  await bare.stop('SIGKILL');
  await shows('Not connected, so there may be conflicts.');

  const service = await startService();
  await page.goto(service.url);
  await shows('No conflicts in what could be checked.');
  await reads(page.getByRole('contentinfo'), /Not fully checked: \d+ rules.*No driver/);
  const crewOf = (trip) => ({ type: 'crew-duty.set', crewDuty: `C${trip}`, date: DATE, legs: [{ trip }] });
  await service.command(['7310', '7311', '7312', '7313'].map(crewOf));
  await reads(page.getByRole('contentinfo'), /^(?!.*No driver).*Not fully checked: \d+ rules/);

  await service.command(late(10));
  await lists('Delay, train 7310');
  await page.getByLabel('Search by train or unit number').fill('2402');
  await shows('No conflict matches the filters.');
  await press('Clear filters');
  await lists('Delay, train 7310');
  expect(errors).toEqual([]);
});
