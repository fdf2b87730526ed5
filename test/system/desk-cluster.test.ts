import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { startPostgres } from '../servers/postgres.ts';
import { eventually } from '../servers/witness.ts';
import { clientOf } from '../service/client.ts';
import { shuttle } from '../service/shuttle.ts';
import { openPage, reads } from './browser.ts';
import { fillReport } from './desk-plan.ts';

test('the desk, the metrics and omloop status show a handover, and each network', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const config = join(scratchFolder(), 'omloop.json');
  const networks = { north: {}, south: {}, west: { tokens: `ops:viewer:sha256-${'0'.repeat(64)}` } };
  writeFileSync(config, JSON.stringify({ store: await postgres.freshUrl(), clock: 'events', networks }));
  const serve = (...args: string[]) => built.serve(['serve', '--config', config, ...args]);
  const a = await serve('--node', 'a', '--network', 'north');
  await a.command(shuttle());
  const b = await serve('--node', 'b');
  const north = clientOf(`${b.url}/networks/north`);

  const desk = await openPage(north.url);
  const { page } = desk;
  const indicator = page.getByRole('button', { name: /^Node b/ });
  await reads(indicator, '2 of 2 ready');
  await page.keyboard.press('o');
  await reads(page.getByRole('dialog').getByRole('row'), 'Commits behind', 'leader yes', 'follower yes');
  await desk.expectAccessible();
  await page.keyboard.press('Escape');

  // The node that the networks are spread over outranks the other, which stands down.
  await reads(indicator, 'Node b: leader, 2 of 2 ready');
  const [led, followed] = [await north.get('/metrics'), await a.get('/metrics')];
  expect(led).toContain('omloop_members{role="follower",ready="true",network="north",member="b"} 1');
  expect(led).toMatch(/^omloop_open_conflicts\{/m);
  expect(followed).toContain('omloop_leader{network="north",member="a"} 0');
  expect(followed).not.toMatch(/^omloop_(open_conflicts|waiting_events|input_|outbox_|members)/m);

  await eventually(async () => {
    const { code, stdout } = await built.run(['status', '--url', b.url]);
    expect(stdout).toMatch(/^north +b +leader +ready .*\nnorth +a +follower +ready .*\nsouth +b +leader/m);
    expect(stdout).toContain('west: the service needs a token');
    expect(code).toBe(1);
  });

  await fillReport(desk, 'Defect', { Unit: '2401' });
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Network: north' }).click();
  await desk.expectAccessible();
  await page.getByRole('link', { name: 'south' }).click();
  await page.getByRole('button', { name: 'Network: south' }).waitFor();
  expect(await (await fillReport(desk, 'Defect', {}))('Unit').inputValue()).toBe('');
  expect(desk.errors).toEqual([]);
  await b.stop('SIGTERM');
});
