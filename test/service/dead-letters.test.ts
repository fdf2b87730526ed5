import { expect, test } from 'vitest';
import { fromSource } from '../cli/command.ts';
import { eventually } from '../servers/witness.ts';
import { running } from './running.ts';
import { delay, shuttle } from './shuttle.ts';

test('an event that waited in vain is listed, and applies once however often it is sent again', async () => {
  const { url, command, get, conflicts } = await running({ wait: 0 });
  await command(delay(10));
  await eventually(async () => expect((await get('/api/dead-letters')).seq).toBe(1));
  await command(shuttle());

  const listed = await fromSource.run(['dead-letters', '--url', url]);
  const sent = await fromSource.run([
    'dead-letters',
    '--url',
    url,
    ...['1', '1', '2'].flatMap((seq) => ['--resend', seq]),
  ]);

  expect(listed.stdout).toMatch(/^1 .*trip 3020 of 2027-01-04 is not known/m);
  expect(sent.stdout).toMatch(/^1: applied\n1: superseded\n2: not sent: there is no such dead letter/);
  expect(sent.code).toBe(2);
  expect(await conflicts()).toMatchObject([{ shortfall: 360 }]);
});
