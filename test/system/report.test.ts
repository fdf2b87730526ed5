import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { BY_DAY } from '../../mapstore/tables.ts';
import { built } from '../cli/command.ts';
import { rowsOf } from '../mapstore/batches.ts';
import { filesIn } from '../report/archived.ts';
import { scratchFolder } from '../scratch.ts';
import { launchChromium } from '../servers/chromium.ts';
import { eventually } from '../servers/witness.ts';
import { DATE, delay, shuttle } from '../service/shuttle.ts';

test('a service reports on a day once it is over, as the command does, and the page stands alone', async () => {
  const [data, out] = [scratchFolder(), scratchFolder()];
  const flags = ['--data', data, '--clock', 'events', '--archive-every', '0.5', '--reports', out];
  const service = await built.serve(['serve', ...flags]);
  const cause = { kind: '<img src=x>' };
  await service.command([...shuttle(), delay(10, { cause })]);
  await service.command([{ type: 'unit.set', unit: '1', at: '2027-01-05T00:01:00+01:00' }]);
  const path = join(out, 'default', DATE, 'report.html');
  await eventually(() => expect(existsSync(path)).toBe(true));

  const daily = filesIn(out);
  expect(await built.run(['report', '--data', data, '--out', out])).toMatchObject({ code: 0, stderr: '' });
  expect(filesIn(out)).toEqual(daily);
  const conflicts = await rowsOf(`sqlite:${join(data, 'omloop.db')}`, BY_DAY.conflicts);
  expect(conflicts.map((row) => row.slice(2, 8))).toEqual([
    ['late-turnaround', null, 'ASD', 'ICM4', cause.kind, 1],
  ]);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ bypassCSP: true });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  const bar = page.getByRole('row', { name: cause.kind }).first().locator('rect');
  expect((await bar.boundingBox()).width).toBeGreaterThan(50);
  expect(requests).toEqual([page.url()]);
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core') });
  expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([]);
});
