import { expect, test } from 'vitest';
import { statusText } from '../../src/cli/status-text.ts';
import { running } from '../service/running.ts';
import { fromSource } from './command.ts';

test('one node is well until it stops', async () => {
  const { url, stop } = await running({ archive: 'off' });
  expect(await fromSource.run(['status', '--url', url])).toMatchObject({
    code: 0,
    stdout:
      'Node    Role    State\nsingle  leader  ready\n\nTraffic  Lag\ninput    0 records\n\nAll is well.\n',
  });
  await stop();
  expect(await fromSource.run(['status', '--url', url])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no service answers'),
  });
});

test("every fault is named, and a node's name cannot steer the terminal", () => {
  const member = { url: 'http://a', site: 'main', version: '1', role: 'follower', ready: true, behind: 0 };
  const status = {
    ready: true,
    reasons: [],
    stale: true,
    node: 'a',
    lag: null,
    members: [
      { ...member, node: 'a' },
      { ...member, node: 'b\u001b[2J', ready: false, behind: 1200 },
    ],
    feeds: [],
    outlets: [{ name: 'hazelcast', lag: 7, error: 'no member answers' }],
  };
  const text = statusText([
    { network: 'north', status },
    { network: 'south', error: 'network south is starting' },
  ]);
  expect(text).toMatch(/^north +b \[2J +follower +not ready +1,200 commits/m);
  expect(text.split('\n\n').at(-1).trim().split('\n')).toEqual([
    'north: no node leads',
    'north: b [2J is not ready',
    'north: the newest events are not in its answers',
    'north: hazelcast fails: no member answers',
    'south: network south is starting',
  ]);
});
