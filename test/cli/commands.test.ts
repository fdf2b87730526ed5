import { expect, test } from 'vitest';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { freeAddresses } from '../servers/kafka.ts';
import { running, runningShuttle } from '../service/running.ts';
import { at, delay, jsonLines, shuttle } from '../service/shuttle.ts';
import { fromSource } from './command.ts';

const { run, start, serve } = fromSource;

test('help names every command', async () => {
  const { code, stdout } = await run(['--help']);

  expect(code).toBe(0);
  for (const name of ['check', 'serve', 'demo', 'simulate', 'send', 'query'])
    expect(stdout).toContain(`\n  ${name} `);
});

test('simulate writes a day that check takes whole', async () => {
  const { code, stdout } = await run(['simulate', '--scale', '0.1', '--seed', '7', '--until', '6:00']);
  const report = JSON.parse((await run(['check', '--json', '-'], stdout)).stdout);

  expect(code).toBe(0);
  expect(report.input).toEqual({ applied: stdout.split('\n').length - 1, rejected: 0, waiting: 0 });
  expect(report.now).toMatch(/^2027-01-04T05:5/);
});

test('simulate ends quietly when its reader has seen enough', async () => {
  const { child, ended } = start(['simulate', '--scale', '0.1']);

  child.stdout.once('data', () => child.stdout.destroy());

  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('send posts what it can read, and names the rest', async () => {
  const { url, conflicts } = await running();
  const file = scratchFile('day.jsonl', `${jsonLines(shuttle())}{\n${jsonLines([delay(1, { call: 'GN' })])}`);

  const { code, stdout, stderr } = await run(['send', '--url', url, file, '-'], jsonLines([delay(10)]));

  expect([code, stdout]).toEqual([2, 'Sent 9 events to the service; 2 could not be read or applied.\n']);
  expect(stderr).toMatch(/day.jsonl:8: not valid JSON.*\n.*day.jsonl: trip.delayed: .*GN/);
  expect(await conflicts()).toMatchObject([{ shortfall: 360 }]);
});

test('query prints a table, JSON, or what is wrong with the predicate', async () => {
  const { url } = await runningShuttle();
  const query = (...args) => run(['query', '--url', url, ...args]);

  const [table, json, bad] = await Promise.all([
    query('units', "unitType = 'ICM4' AND carriages > 3", '--explain'),
    query('trips', '--limit', '1', '--json'),
    query('units', 'unitType = ICM4'),
  ]);

  expect(table.stdout).toMatch(/^unit .*\n9547 +ICM4 .*\n\n1 entry\.\nFound by hash index on unitType/);
  expect(JSON.parse(json.stdout)).toMatchObject({
    total: 2,
    entries: [{ trip: '3020', departure: at('08:00') }],
  });
  expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining("'single quotes'") });
});

test('a command that cannot do its work is exit 2, with one line on why', async () => {
  const [nobody] = await freeAddresses(1);
  const refused = async (args, cause) =>
    expect(await run(args)).toMatchObject({ code: 2, stderr: `omloop: ${cause}\n` });

  await Promise.all([
    refused(['query', 'units', '--url', nobody], `no service answers at http://${nobody} (ECONNREFUSED)`),
    refused(['send', '-'], 'give either --kafka or --url'),
    refused(['simulate', '--seed', 'lucky'], '--seed must be a number'),
    refused(['demo', '--speed', '0'], '--speed must be above 0'),
  ]);
});

test('serve logs JSON, keeps a second process off its store, and is exit 0 on SIGTERM', async () => {
  const args = ['serve', '--data', scratchFolder()];
  const { stop } = await serve(args);

  const second = await run([...args, '--port', '0']);
  const { code, stdout, stderr } = await stop('SIGTERM');

  expect(second).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use by another Omloop service'),
  });
  expect([code, stderr]).toEqual([0, '']);
  const lines = stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: 'info', url: expect.any(String) },
    { msg: 'stopping', signal: 'SIGTERM' },
    { msg: 'stopped' },
  ]);
});
