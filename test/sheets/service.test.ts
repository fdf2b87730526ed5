import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { DAY, toSeconds } from '../../domain/time.ts';
import { standingChanges } from '../../pipelines/sheets/changes.ts';
import { openSheets } from '../../pipelines/sheets/plan.ts';
import { fromSource } from '../cli/command.ts';
import { feedFiles, MONDAY, writeFolder } from '../gtfs/small-feed.ts';
import { eventually } from '../servers/witness.ts';
import { running } from '../service/running.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';
import { EXAMPLES, TEMPLATES, ZONE } from './sheets.ts';

const entries = async ({ get }, map: string) => JSON.stringify((await get(`/api/maps/${map}`)).entries);
const DAY_FLAGS = ['--date', MONDAY, '--time-zone', ZONE];
const templates = Object.keys(TEMPLATES).map((name) => join(EXAMPLES, name));

test('the templates are a railway with no conflict, until a train is late', async () => {
  const late = JSON.stringify(delay(12, { trip: '5621', at: at('07:15') }));

  expect(await fromSource.run(['check', ...DAY_FLAGS, ...templates])).toMatchObject({ code: 0, stderr: '' });
  const { code, stdout } = await fromSource.run(['check', '--csv', ...DAY_FLAGS, ...templates, '-'], late);
  expect(code).toBe(1);
  expect(Papa.parse(stdout, { header: true }).data).toContainEqual(
    expect.objectContaining({ kind: 'late-turnaround', units: '2401', shortfall: '420' }),
  );
});

test('a saved sheet applies, a faulty one changes nothing, and decisions outlast both and a restart', async () => {
  const sheets = writeFolder(TEMPLATES);
  const flags = { sheets, date: MONDAY, timeZone: ZONE };
  const first = await running(flags);
  await first.ready();
  await first.command({ type: 'duty.assigned', at: at('06:00'), duty: 'A1', date: MONDAY, unit: '2601' });
  const monday = `duties?where=date='${MONDAY}'`;
  const decided = await entries(first, monday);
  expect(decided).toContain('2601');

  writeFileSync(join(sheets, 'appointments.csv'), 'Unit,Station,Start,End\n');
  writeFileSync(join(sheets, 'units.csv'), `${TEMPLATES['units.csv']}2403,SLT9,UT,\n`);
  await eventually(async () =>
    expect((await first.get('/api/status')).feeds[0].error).toContain('units.csv row 5'),
  );
  expect(await entries(first, 'maintenance')).toContain('W-101');

  writeFileSync(join(sheets, 'units.csv'), `${TEMPLATES['units.csv']}2403,SLT4,UT,\n`);
  await eventually(async () => expect(await entries(first, 'units')).toContain('2403'));
  expect([await entries(first, 'maintenance'), await entries(first, monday)]).toEqual(['[]', decided]);
  await first.stop();

  writeFileSync(join(sheets, 'units.csv'), TEMPLATES['units.csv']);
  writeFileSync(join(sheets, 'duties.csv'), TEMPLATES['duties.csv'].replace(/^B1.*\n/gm, ''));
  const second = await running({ ...flags, data: first.data });
  await second.ready();
  expect(await entries(second, 'units')).not.toContain('2403');
  expect(await entries(second, `duties?where=date='${MONDAY}' AND unit='2601'`)).toContain('A1');
  expect(await entries(second, monday)).not.toContain('B1');
});

test('an unchanged row leaves what was carried forward', async () => {
  const sheets = await openSheets([EXAMPLES], { timeZone: ZONE });
  const engine = new Engine({ clock: 'fixed' });
  const { facts } = engine.railway;
  const later = toSeconds(MONDAY) + 5 * DAY;
  engine.apply([...sheets.standing, ...sheets.day(MONDAY)]);
  engine.tick(later);
  engine.sweep(later);

  engine.apply(standingChanges(sheets.standing, facts, { added: later, changed: later, horizon: later }));

  expect(facts.units.get('2401').service.km).toBeCloseTo(12_000 - 4 * 20.9);
});

test.each(['serve', 'send'])('%s adds sheets to a GTFS plan', async (how) => {
  const plan = writeFolder(feedFiles(['T1 block=X: A 08:00, B 08:10', 'T2 block=X: B 08:20, A 08:30']));
  const sheets = writeFolder({
    'blocks.csv': 'block,unit\nX,9547\n',
    'stations.csv': 'station,turnaround\nB,15 min\n',
  });
  const service = await running({ plan, date: MONDAY, ...(how === 'serve' && { sheets }) });
  await service.ready();
  const files = ['blocks.csv', 'stations.csv'].map((name) => join(sheets, name));

  if (how === 'send')
    expect(
      await fromSource.run(['send', '--url', service.url, '--plan', plan, '--date', MONDAY, ...files]),
    ).toMatchObject({ code: 0, stderr: '' });

  expect(await entries(service, 'stations?where=minTurnaround=900')).toContain('Burton');
  expect(await entries(service, "duties?where=unit='9547'")).toContain('T2');
});

test('conflicts export with their filters, and text stays text', async () => {
  const { command, request } = await running();
  const events = JSON.stringify([...shuttle(), delay(10, { cause: { kind: '@x;=1', id: '007' } })]);
  await command(events.replaceAll('9547', '=1+1').replace('Centraal', 'Céntraal, \\"oost\\"'));

  const { body, headers } = await request('/api/conflicts?format=csv&kind=late-turnaround');

  expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(Papa.parse(body.trim(), { header: true }).data).toMatchObject([
    {
      units: "'=1+1",
      causeKind: "'@x;'=1",
      cause: "'007",
      message: expect.stringContaining('Céntraal, "oost"'),
    },
  ]);
  expect((await request('/api/conflicts?severity=minor', { headers: { accept: 'text/csv' } })).body).toMatch(
    /^id,kind,.*message\r\n$/,
  );
  expect((await request('/api/conflicts?format=xml')).status).toBe(400);
});
