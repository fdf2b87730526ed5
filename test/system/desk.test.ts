import { expect, test } from 'vitest';
import { at } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { failure, fillReport, startService } from './desk-plan.ts';

const MARKUP = '<script>document.title = "ran"</script><img src="x">';

test('a failed unit is reported, explained and fixed, and markup in the report stays text', async () => {
  const service = await startService();
  const desk = await openPage(service.url);
  const { page, region, press, hears, lists, expectAccessible } = desk;

  await page.getByRole('rowheader', { name: 'Unit 2401' }).click();
  const field = await fillReport(desk, 'Defect', { Description: MARKUP });
  expect(await field('Unit').inputValue()).toBe('2401');
  await press('Send');

  await hears(/Applied Defect on unit 2401.*Opened 2/);
  await lists(MARKUP);
  await desk.explains(/How it comes about/i);
  await reads(region('Detail'), /2401.*out of service/);
  await region('Checked fixes').getByRole('button', { name: 'Apply' }).first().waitFor();
  await expectAccessible();

  await desk.rows.first().click();
  await reads(region('Checked fixes').getByRole('listitem').first(), /2409.*closes 2 · opens none/);
  await press('Apply');

  await hears(/Applied.*spare.*Closed 2/);
  await reads(region('Detail'), 'No longer open.');
  expect(await service.conflicts()).toEqual([]);

  await page.getByRole('link', { name: 'Units' }).click();
  await reads(
    page.getByRole('table', { name: 'Units' }).getByRole('row'),
    'Next work',
    `2401 SLT4 At Utrecht Centraal, since 08:30 Out of service: ${MARKUP}`,
    '08:56 · 7311 from Amsterdam Centraal',
    '2409 SLT4 At Utrecht Centraal, since 08:30 09:00 · 7310 from Utrecht Centraal',
  );
  await expectAccessible();
  expect(await page.locator('#page :is(script, img)').count()).toBe(0);
  expect([await page.title(), desk.errors]).toEqual([expect.stringContaining('Omloop'), []]);
});

test('a tree on the line is one row, shows in all three pictures, and has one fix', async () => {
  const service = await startService();
  const desk = await openPage(service.url);
  const { page, region, press, hears, expectAccessible } = desk;

  const field = await fillReport(desk, 'Blockage', {
    Station: 'breukelen',
    'Up to station': 'ac',
    From: '840',
    Until: '9.70',
    Description: 'Tree on the line',
  });
  await press('Send');
  const note = page.locator(`[id="${await field('Until').getAttribute('aria-describedby')}"]`);
  await reads(note, 'Type a time such as 8:05');
  await expectAccessible();
  await press('Close');
  await press('Report');
  expect(await field('Until').inputValue()).toBe('9.70');
  await field('Until').fill('9.50');
  await press('Send');

  await desk.lists(/Tree on the line, Breukelen – Abcoude.*2 conflicts/);
  expect((await service.get('/api/maps/blockages')).entries).toMatchObject([
    { from: 'BKL', to: 'AC', start: at('08:40'), end: at('09:50') },
  ]);
  const chosenTrains = region('Duty chart').getByRole('gridcell', { name: /^Train/, selected: true });
  const drawn = (picture, title) =>
    region(picture).getByRole('application').locator('*:has(> title)', { hasText: title });
  await drawn('Time–distance', /^Tree on the line/).waitFor();

  await drawn('Network', 'Tree on the line, Breukelen').click();
  await reads(page.getByRole('treeitem', { selected: true }), 'Tree on the line');
  await reads(chosenTrains, '7310', '7311');

  await region('Duty chart').getByRole('gridcell', { name: 'Train 7312' }).click();
  await reads(region('Detail').getByRole('heading', { level: 2 }), '7312 Utrecht Centraal');
  await drawn('Time–distance', '7312').and(page.locator('.in-focus')).waitFor();
  await expectAccessible();

  await desk.rows.first().click();
  await reads(region('Checked fixes').getByRole('listitem').first(), /Turn short.*closes 2/);
  await expectAccessible();
  await press('Apply');
  await hears(/Applied.*Closed 2/);
  expect([await service.conflicts('kind=blocked-route'), desk.errors]).toEqual([[], []]);
});

test('a dragged duty is a private what-if, which is tried again when stale and then applied', async () => {
  const service = await startService(failure);
  const { page, region, press, hears, expectAccessible, errors } = await openPage(service.url);
  const drag = () =>
    page
      .getByRole('gridcell', { name: /^Train 7310/ })
      .dragTo(page.getByRole('row', { name: 'Unit 2409' }), { steps: 4 });

  await drag();
  await reads(region('What if'), /to unit 2409.*Would close 2/);
  await expectAccessible();
  await press('Drop');
  await reads(region('What if'));
  expect(await service.conflicts()).toHaveLength(2);

  await drag();
  await reads(region('What if'), 'Would close 2');
  await service.command({ ...failure, defect: 'F2', unit: '2409', effect: 'not-leading' });
  await press('Apply', region('What if'));
  await hears(/Rejected.*stale/);
  await service.command({ type: 'defect.cleared', defect: 'F2' });
  await press('Try again');
  await press('Apply', region('What if'));

  await hears(/Applied.*Closed 2/);
  await reads(region('What if'));
  expect([await service.conflicts(), errors]).toEqual([[], []]);
});

test('each other report can be tried and sent, and a refused one is kept', async () => {
  const service = await startService();
  const desk = await openPage(service.url);
  const { page, region, press, hears } = desk;

  await fillReport(desk, 'Delay', { Train: '7310', 'Minutes late': '10' });
  await press('Try first');
  await reads(region('What if'), /Would open 1.*Late turnaround.*4 min short/);
  await press('Apply');
  await hears(/Applied Train 7310, 10 min late.*Opened 1/);

  await fillReport(desk, 'Cancellation', { Train: '7312', 'From station': 'Abcoude' });
  await press('Send');
  await hears('Applied Cancel train 7312, Abcoude – Amsterdam Centraal');

  await fillReport(desk, 'Sick driver', { 'Crew duty or train': '7311' });
  await press('Send');
  await hears(/Applied Driver of 7311 sick.*Opened 1/);
  expect(await service.conflicts('kind=crew-missing')).toMatchObject([{ trips: ['7311'] }]);

  const json = '{"type": "trip.delayed", "trip": "7310", "date": "2027-01-04", "call": "ZL"';
  const field = await fillReport(desk, 'Any event', { 'Events as JSON': `${json}}` });
  await press('Send');
  await reads(page.getByRole('dialog'), /The service refused this:.*delay/);
  await field('Events as JSON').fill(`${json}, "delay": 60}`);
  await press('Send');
  await hears(/Rejected.*ZL/);
  await page.reload();
  await press('Edit', await hears(/Rejected.*ZL/));
  expect([await field('Events as JSON').inputValue(), desk.errors]).toEqual([`${json}, "delay": 60}`, []]);
});
