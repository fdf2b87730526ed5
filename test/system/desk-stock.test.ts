import { expect, test } from 'vitest';
import { at, DATE } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { fillReport, startService } from './desk-plan.ts';

const call = (station, clock) => ({ station, departure: at(clock), platform: '1' });

/** A double set that parts at Breukelen, a full yard, and two trains planned on one platform. */
const EXTRAS = [
  { type: 'station.set', station: 'HLM', name: 'Haarlem', stablingLength: 100 },
  ...['2410', '2411'].map((unit) => ({ type: 'unit.set', unit, unitType: 'SLT4', station: 'HLM' })),
  ...['2420', '2421'].map((unit) => ({ type: 'unit.set', unit, unitType: 'SLT4', kmToService: 500 })),
  { type: 'trip.set', trip: '900', calls: [call('UT', '11:00'), call('BKL', '11:11'), call('AC', '11:19')] },
  { type: 'duty.set', duty: 'F', unit: '2420', legs: [{ trip: '900', position: 1 }] },
  { type: 'duty.set', duty: 'R', unit: '2421', legs: [{ trip: '900', to: 'BKL', position: 2 }] },
  { type: 'crew-duty.set', crewDuty: 'M9', legs: [{ trip: '900' }] },
  { type: 'trip.set', trip: '901', calls: [call('AC', '11:03'), call('BKL', '11:11'), call('UT', '11:22')] },
  { type: 'duty.set', duty: 'G', unitType: 'SLT4', legs: [{ trip: '901' }] },
].map((event) => ({ date: DATE, ...event }));

test('a faulty cab is reported and drawn, with the stock, the findings and what is unchecked', async () => {
  const service = await startService(...EXTRAS);
  const desk = await openPage(service.url);
  const { page, region, rows } = desk;
  const detail = region('Detail');

  await rows.filter({ hasText: 'Stabling full · Haarlem' }).click();
  await detail.getByRole('button', { name: /Stabling full/ }).click();
  await reads(detail, 'At most 140 m of 100 m');

  const field = await fillReport(desk, 'Defect', { Unit: '2420' });
  await page.locator('select[name=effect]').selectOption('not-leading');
  await field('Cab').fill('A');
  await field('That cab now faces').selectOption('leads');
  await field('Cab').press('Enter');
  await rows.filter({ hasText: 'Defect, unit 2420' }).click();
  await detail.getByRole('button', { name: /Restricted unit/ }).click();
  await reads(detail.locator('.train li'), '✕A 2420 SLT4', '2421 SLT4');
  await reads(
    detail.getByRole('figure'),
    /Direction of travel.*goes on as 900 to Abcoude.*stays at Breukelen/,
  );
  await desk.expectAccessible();
  await detail.getByRole('button', { name: '900', exact: true }).click();
  await reads(detail, /Drivers M9 Utrecht Centraal – Abcoude/i);
  await detail.getByRole('button', { name: '2420', exact: true }).first().click();
  await reads(detail, '500 km left, and 24 km to run');

  await page.keyboard.press('w');
  await reads(page.getByRole('dialog', { name: 'Not fully checked' }), /Stock off balance.*Tomorrow/);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Overlaps in the plan: 1' }).click();
  await reads(page.getByRole('dialog').getByRole('row'), /11:11 Platform clash Breukelen 90\d, 90\d/);
  expect(desk.errors).toEqual([]);
});
