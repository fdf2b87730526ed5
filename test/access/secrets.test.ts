import { expect, test } from 'vitest';
import { hashOf } from '../../src/access/tokens.ts';
import { loadConfig } from '../../src/config.ts';
import { SERVE_OPTIONS } from '../../src/options.ts';
import { fromSource } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { clientWith, guarded, secretOf } from './signed-in.ts';

const HUSH = 'hush'.repeat(7);

test.each([
  `tokens: ${HUSH}`,
  `tokens: ${HUSH}:desk:viewer`,
  `tokens: desk:${HUSH}:viewer`,
  `tokens: desk:viewer:sha256-${HUSH}`,
  'tokens: desk:viewer:hush',
  `tokens: [{ desk: ${HUSH} }]`,
  `tokens:\n  desk: viewer:${HUSH}`,
  `tokens:\ndesk:viewer:${HUSH}: 1`,
  '{ kafkaPassword:hush }',
  '{ kafkaPassword: a,hush }',
  'kafkaPassword: *hush',
  'kafkaPassword: !hush',
  'kafkaPassword: |hush',
  'kafkaPassword: "\\Uhush"',
  'kafkaPassword: [hush]',
  'oidcClientSecret: hush',
  'oidcClientSecret: @hush',
  'oidcIssuer: me:hush@127.0.0.1',
  'publicUrl: http://me:hush@127.0.0.1',
  'store: postgres://me:hush: @127.0.0.1',
  'realtime: [{ url: "http://127.0.0.1", "key:hush": 1 }]',
])('a file with %j is refused without its secret', async (content) => {
  const error = await loadConfig({ config: scratchFile('omloop.yaml', content) }, SERVE_OPTIONS, {}).catch(
    (error) => error,
  );

  expect(error.name).toBe('Refusal');
  expect(error.stack).not.toContain('hush');
});

test.each([
  ['--tokenz=hush'],
  ['--kafka-password', 'a', 'hush'],
  ['--store', 'postgres://me:hush@[127.0.0.1'],
  ['--store', 'postgress://me:hush@127.0.0.1'],
  ['--store', 'oracle://me:hush@[127.0.0.1'],
  ['--kafka', '127.0.0.1:1', '--kafka-password', 'hush'],
])('serve %s %s is refused without its secret', async (...flags) => {
  const { code, stdout, stderr } = await fromSource.run([
    'serve',
    '--data',
    scratchFolder(),
    '--port',
    '0',
    ...flags,
  ]);

  expect(code).toBe(2);
  expect(stdout + stderr).not.toContain('hush');
});

test('no token, hash or cookie reaches the log, an error or a metric', async () => {
  const { url, as, session, stranger, logged } = await guarded();
  const { setCookie, post } = await session('desk');
  const answers = [
    await as('nobody').get('/api/me'),
    await as('wall').get('/api/dead-letters'),
    await clientWith(url, { authorization: secretOf('desk') }).post('/auth/login'),
    await stranger.get(`/api/me?access_token=${secretOf('desk')}`),
    await post('/api/events', {}),
    await as('wall').get('/metrics'),
  ];

  expect(answers.map(({ status }) => status)).toEqual([401, 403, 401, 401, 400, 200]);
  expect(logged.join()).toContain('signed in');
  for (const secret of ['secret-of', hashOf(secretOf('desk')).slice(7), /=([^;]+)/.exec(setCookie)[1]])
    expect(JSON.stringify([answers, logged])).not.toContain(secret);
});
