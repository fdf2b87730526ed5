import { expect, onTestFinished, test } from 'vitest';
import { built } from '../cli/command.ts';
import { arrived, figuresOf } from '../figures/ask.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { failure, late, startService } from './desk-plan.ts';

test('the desk plots the figures, and says when it has none or old ones', async () => {
  const service = await startService(late(20));
  const desk = await openPage(service.url);
  const { page, region, press } = desk;
  const status = region('Figures').getByRole('status');

  await page.route('**/api/figures?*', (route) => route.fulfill({ status: 202, json: { working: true } }));
  await press('Figures');
  await reads(status, 'being worked out');
  await page.unrouteAll();
  await reads(region('Punctuality'), 'Punctuality is unknown');
  await reads(region('Time to resolve'), 'No conflict was resolved');
  expect(await region('Figures').innerText()).not.toContain('%');

  await service.command({ ...late(0), at: at('08:40') });
  await service.command({ ...failure, unit: '2409', at: at('08:45') });
  await service.command(arrived('7311', 'AC', '09:10'));
  await service.command(arrived('7310', 'BKL', '09:15'));
  await service.command(arrived('7311', 'BKL', '09:24'));
  await reads(region('Figures'), 'As of Mon 4 Jan 09:24');
  await reads(region('Punctuality'), '33.3% under 3 min late 66.6% under 5 min late 3 arrivals');
  await reads(region('Least punctual lines').locator('tbody tr'), '7300 33.3% 66.6% 3');
  await reads(
    region('Least punctual stations').locator('tbody tr'),
    'Breukelen 0.0% 50.0% 2',
    'Abcoude 100.0%',
  );
  await reads(region('Time to resolve'), '10 min on average');
  await reads(region('Defects by unit type').locator('tbody tr'), 'SLT4 1 1 out of service');
  await desk.expectAccessible();

  const plot = region('Punctuality').getByRole('slider');
  const readings = [];
  for (const key of ['End', 'ArrowLeft', 'ArrowLeft']) {
    await plot.press(key);
    readings.push(await plot.getAttribute('aria-valuetext'));
  }
  expect(readings).toEqual([
    '09:15–09:24, so far: 0.0% under 3 min late · 50.0% under 5 min late · 2 arrivals',
    '09:00–09:15: 100.0% under 3 min late · 100.0% under 5 min late · 1 arrival',
    '08:45–09:00: No arrivals reported',
  ]);
  await press('Breukelen', region('Figures'));
  await reads(region('Detail'), 'Breukelen');

  await press('Back to the pictures');
  await region('Duty chart').waitFor();
  await page.keyboard.press('Enter');
  await reads(region('Punctuality'), '3 arrivals');

  await page.setViewportSize({ width: 1100, height: 700 });
  await press('Settings');
  await page.getByLabel('Language').selectOption('nl');
  await page.keyboard.press('Escape');
  await reads(region('Punctualiteit'), '33,3% binnen 3 min');
  expect(await page.locator('.figure-cards').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await service.stop('SIGKILL');
  await reads(region('Cijfers').getByRole('status'), 'Verouderd: deze cijfers zijn van ma 4 jan 09:24');
  await desk.expectAccessible();
  expect(desk.errors).toEqual([]);
});

test("a follower gives the leader's figures", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const args = ['serve', '--store', await postgres.freshUrl(), '--clock', 'events', '--archive', 'off'];
  const [leader, follower] = [await built.serve(args), await built.serve(args)];

  await leader.command(shuttle());
  await leader.command(delay(10));
  await follower.command(arrived('3020', 'ASD', '08:28'));
  const figures = await figuresOf(leader);
  expect(figures.total).toMatchObject({ arrivals: 1, under3: 1, opened: 1, resolved: 1 });
  await eventually(async () => expect(await figuresOf(follower)).toEqual(figures));
  expect(await follower.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
});
