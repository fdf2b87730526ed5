import { expect, test } from 'vitest';
import { at, DATE } from '../service/shuttle.ts';
import { openBrowser, openPage, reads } from './browser.ts';
import { failure, fillReport, late, startService } from './desk-plan.ts';

async function nameDesk({ page, press }, name: string) {
  await press('Settings');
  await page.getByLabel('Desk name').fill(name);
  await press('Close');
}

async function twoDesks(url: string) {
  const open = await openBrowser();
  const desks = [await open(url), await open(url)];
  await nameDesk(desks[0], 'North');
  await nameDesk(desks[1], 'South');
  for (const { rows } of desks) await rows.first().click();
  return desks;
}

test("two desks see each other's marks, and rising severity voids an acknowledgement", async () => {
  const service = await startService(late(7));
  const [north, south] = await twoDesks(service.url);

  await north.press('Take');
  await north.press('Acknowledge');
  await south.lists(/1 conflict · acknowledged North/);
  await south.page.getByLabel('Note', { exact: true }).fill('Crew will hurry');
  await south.press('Add note');
  await reads(north.region('Detail'), 'Crew will hurry South, 08:30');

  await service.command(late(30));
  for (const { lists } of [north, south]) await lists('1 unacknowledged');

  await south.press('Shelve');
  const dialog = south.page.getByRole('dialog');
  await dialog.getByLabel('Until').fill('905');
  await south.expectAccessible();
  await south.press('Shelve', dialog);
  await reads(north.region('Detail'), 'Shelved until 09:05 South');

  await north.page.getByRole('link', { name: 'Handover' }).click();
  const rowOf = (name) => north.page.getByRole('table', { name }).getByRole('row').last();
  await reads(
    rowOf('Open incidents'),
    /Delay, train 7310.*North, since 08:30 0 of 1 08:30 South Crew will hurry/,
  );
  await reads(rowOf('Shelved conflicts'), /Late turnaround.*09:05 South/);
  await north.expectAccessible();
  await north.page.emulateMedia({ media: 'print' });
  await reads(north.page.locator('body'), /^Handover As of Mon 4 Jan 08:30/);
  await reads(north.page.getByRole('button'));
  expect([north.errors, south.errors]).toEqual([[], []]);
});

test('a fix that another desk made stale is refused with the reason', async () => {
  const service = await startService(failure);
  const [north, south] = await twoDesks(service.url);
  const best = south.region('Checked fixes').getByRole('listitem').first();
  await reads(best, '2409');
  await south.press('Preview', best);
  await reads(south.region('What if'), /Would close 2/);
  await best.hover();

  const assignment = { type: 'duty.assigned', duty: 'S2', date: DATE, unit: '2409', after: at('09:40') };
  await fillReport(north, 'Any event', { 'Events as JSON': JSON.stringify(assignment) });
  await north.press('Send');
  await north.hears('Applied');
  await south.press('Apply', best);

  const outcome = await south.hears(/Rejected.*stale.*2409.*North/);
  expect(await service.conflicts('kind=unfit-unit')).toHaveLength(2);
  await reads(north.page.getByRole('log').getByText('Rejected'));
  await south.press('Dismiss', outcome);
  await reads(outcome);

  await south.press('Try again');
  await reads(south.region('What if'), /Would open.*Double booking/);
});

test('over a restart, the loss is shown, marks are kept, and every command gets its outcome', async () => {
  const service = await startService(late(10));
  const desk = await openPage(service.url);
  const { page, press, hears, shows } = desk;
  await nameDesk(desk, 'North');
  await desk.rows.first().click();
  await press('Take');
  await hears('Applied Take');
  await fillReport(desk, 'Any event', { 'Events as JSON': JSON.stringify({ ...late(1), trip: 'extra' }) });
  await press('Send');
  await hears(/Waiting.*extra/);

  await service.stop('SIGKILL');
  await reads(page.getByRole('alert'), 'may be out of date');
  await desk.lists('Delay, train 7310');
  await fillReport(desk, 'Defect', { Unit: '2409' });
  await press('Send');
  await hears('Not confirmed Defect on unit 2409');
  await desk.expectAccessible();
  await page.getByRole('link', { name: 'Handover' }).click();
  await reads(page.getByRole('article', { name: 'Handover' }), 'The connection is lost');

  const restarted = await service.again();
  await shows('Live');
  await reads(page.getByRole('table', { name: 'Open incidents' }), 'North');

  // The post arrives, and its answer is lost.
  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route('**/api/events?*', loseAnswer, { times: 1 });
  await press('Send again');
  await reads(page.getByRole('table', { name: 'Open defects' }), '2409');
  await press('Send again');
  await hears('Superseded Defect on unit 2409');

  await page.goto('about:blank');
  const calls = ['UT', 'BKL'].map((station, index) => ({ station, departure: at(`1${index}:30`) }));
  await restarted.command({ type: 'trip.set', trip: 'extra', date: DATE, calls });
  await page.goto(service.url);
  await hears('Applied trip.delayed');
  expect(desk.errors).toEqual([]);
});
