import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { built, commandLine, ROOT } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { at, delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

test('the Kafka subscriber starts from a snapshot, and follows the changes after it', async () => {
  const { prefix, serveArgs, follow } = ownTopics();
  const { url, command } = await built.serve(serveArgs);
  await command([...shuttle(), delay(10)]);
  await (await follow('conflicts'))(1);
  const example = commandLine([process.execPath, 'examples/kafka-subscriber.mjs']);
  const { output } = example.start([inject('kafka'), url, `${prefix}.conflicts`]);
  await eventually(() => expect(output.stdout).toContain('snapshot'));

  await command(delay(0, { at: at('07:56') }));

  await eventually(() =>
    expect(output.stdout.match(/^.*? open\b/gm)).toEqual(['snapshot 1: 1 open', 'closed 2: 0 open']),
  );
});

const USE = `import type { Change, Event, EventInput, EventOf } from 'omloop';
export const sent: EventInput = { type: 'trip.delayed', at: '', trip: 3020, date: '', delay: 60, cause: 'doors' };
export const delay = (event: EventOf<'trip.delayed'>): number => event.delay;
export const reason = (change: Change): string => (change.change === 'closed' ? change.reason : change.conflict.id);
// @ts-expect-error
export const partial: Event = { type: 'trip.delayed', at: '' };
`;

test("another project compiles, with the examples, against the package's types", async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/omloop'));
  for (const name of ['@types', 'kafkajs', 'ws'])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  for (const name of ['kafka-subscriber.mjs', 'websocket-client.mjs'])
    cpSync(join(ROOT, 'examples', name), join(cwd, name));
  writeFileSync(join(cwd, 'use.mts'), USE);
  const compilerOptions = { module: 'nodenext', strict: true, checkJs: true, noEmit: true, types: ['node'] };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));

  expect(await commandLine([join(ROOT, 'node_modules/.bin/tsc')], { cwd }).run([])).toMatchObject({
    code: 0,
    stdout: '',
  });
});
