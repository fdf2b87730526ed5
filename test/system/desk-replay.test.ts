import { expect, test } from 'vitest';
import { eventually } from '../servers/witness.ts';
import { at } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { failure, late, startService } from './desk-plan.ts';

test('the desk looks back by keyboard, decides nothing there, and hears of the present', async () => {
  const service = await startService();
  await service.command({ ...late(10), at: at('08:35') });
  await service.command({ ...late(0), at: at('08:40') });
  const desk = await openPage(service.url);
  const { page, region, lists, shows, press } = desk;
  const { keyboard } = page;
  const standsAt = (time) => reads(region('The past'), new RegExp(`4 Jan ${time} This is not live`));

  await keyboard.press('b');
  await standsAt('08:40');
  await lists();
  await keyboard.press('ArrowLeft');
  await standsAt('08:39');
  await lists('Delay, train 7310');
  await desk.explains(/4 min short.*History.*08:35.*Opened: Late turnaround/is);
  for (const key of ['a', 't', 'r', 'f']) await keyboard.press(key);
  expect(await page.getByRole('button', { name: /^(Apply|Preview|Take|Acknowledge|Add)/ }).count()).toBe(0);
  expect(await page.getByRole('button', { name: 'Report', exact: true }).isDisabled()).toBe(true);
  expect(await page.getByRole('dialog').count()).toBe(0);
  await desk.expectAccessible();

  await service.command({ ...failure, at: at('08:45') });
  await reads(page.getByRole('alert').filter({ hasText: 'live' }), /Now, live: \d new critical conflict/);
  await lists('Delay, train 7310', 'Late turnaround');
  await desk.expectAccessible();

  const field = page.getByLabel('Go to a time');
  await field.fill('soon');
  await field.press('Enter');
  await shows('Type a time such as 8:30 or 2027-01-04 8:30.');
  await field.fill('8.00');
  await field.press('Enter');
  await shows('There is no record of this time. That is no all-clear.');
  await reads(page.getByRole('banner'), /Critical \? Major \? Minor \?/i);
  await desk.expectAccessible();
  await field.fill('835');
  await field.press('Enter');
  await standsAt('08:35');
  await keyboard.press('[');
  await standsAt('08:34');
  await lists();
  await reads(region('Detail'), 'Not open at this time.');

  await keyboard.press('l');
  await shows('Live');
  await lists('unit 2401');
  await press('Show history');
  await reads(region('History'), /08:40.*Resolved.*08:35.*Opened/s);
  await press('08:35');
  await standsAt('08:35');
  await keyboard.press('h');
  await shows('This is a replay of the past, and not how things stand now.');
  await press('Back to now l');
  await shows('Live');
  expect([(await service.get('/api/status')).input.applied, desk.errors]).toEqual([20, []]);
});

test('while a minute is replayed, the desk hides the present and names the minute that it still shows', async () => {
  const service = await startService({ ...late(10), at: at('08:35') });
  await service.command({ ...failure, at: at('08:40') });
  const desk = await openPage(service.url);
  const { page, rows } = desk;
  const held = [];
  await page.route('**/api/history/picture*', (route) => held.push(route));
  await rows.first().waitFor();

  await page.keyboard.press('b');
  await reads(page.locator('.replaying'), /^Replaying .*08:40…$/);
  expect([await rows.count(), await page.getByRole('banner').locator('time').count()]).toEqual([0, 0]);

  await eventually(() => expect(held).toHaveLength(1));
  await held[0].continue();
  await rows.first().waitFor();
  await page.keyboard.press('ArrowLeft');
  await reads(page.locator('.replaying'), /Replaying .*08:39… The desk still shows .*08:40/);

  await eventually(() => expect(held).toHaveLength(2));
  await held[1].continue();
  await desk.lists('Delay, train 7310');
  await reads(page.locator('.replaying'));
});

test('in Dutch on a small screen, a unit has its history, and a lost service is said in the past too', async () => {
  const service = await startService();
  await service.command({ ...failure, text: 'Deuren defect', at: at('08:35') });
  const desk = await openPage(service.url, { locale: 'nl-NL', viewport: { width: 1280, height: 800 } });
  await desk.press('Terugkijken');
  await reads(desk.region('Het verleden'), 'Dit is niet live.');
  await desk.rows.first().click();
  await desk.page.keyboard.press('ArrowRight');
  await desk.rows.nth(1).click();
  await desk.press('2401', desk.region('Details'));
  await reads(desk.region('Geschiedenis'), /Storing gemeld: F1, Deuren defect.*Dienst gepland: S1/s);
  await desk.expectAccessible();

  await service.stop('SIGKILL');
  await desk.shows('Geen verbinding met de server: een nieuw kritiek conflict blijft onopgemerkt.');
  await desk.press('Eén minuut eerder');
  await desk.shows('De server kon dit tijdstip niet afspelen. Dat betekent niet dat alles in orde was.');
  expect(desk.errors).toEqual([]);
});
