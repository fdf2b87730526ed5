import { expect, test } from 'vitest';
import { commandLine } from '../cli/command.ts';
import { eventually } from '../servers/witness.ts';
import { running, runningShuttle } from '../service/running.ts';
import { at, delay } from '../service/shuttle.ts';

test('the WebSocket client resumes after a restart, with no new snapshot', async () => {
  const first = await runningShuttle();
  const { output } = commandLine([process.execPath, 'examples/websocket-client.mjs']).start([first.url]);
  await eventually(() => expect(output.stdout).toContain('snapshot'));
  await first.command(delay(10));
  await eventually(() => expect(output.stdout).toContain('6 min short'));

  await first.stop();
  const second = await running({ data: first.data, port: new URL(first.url).port });
  await second.command(delay(0, { at: at('07:56') }));

  await eventually(() =>
    expect(output.stdout.match(/^.*? open\b/gm)).toEqual([
      'snapshot 0: 0 open',
      'opened 1: 1 open',
      'closed 2: 0 open',
    ]),
  );
});
