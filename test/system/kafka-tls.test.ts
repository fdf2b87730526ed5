import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { startKafka, type TestKafka } from '../servers/kafka.ts';
import { subscribe } from '../servers/subscriber.ts';
import { delay, jsonLines, shuttle } from '../service/shuttle.ts';

const PASSWORD = 'scram-password';
const folder = mkdtempSync(join(tmpdir(), 'omloop-tls-'));
const [cert, key, both] = ['cert', 'key', 'both'].map((name) => join(folder, `${name}.pem`));
let kafka: TestKafka;

// One certificate signs itself, and serves both sides. The broker asks for it and for a SCRAM password.
beforeAll(async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  writeFileSync(both, readFileSync(key, 'utf8') + readFileSync(cert, 'utf8'));
  const login = 'org.apache.kafka.common.security.scram.ScramLoginModule required;';
  kafka = await startKafka({
    properties: [
      'listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL:SASL_SSL',
      'sasl.enabled.mechanisms=SCRAM-SHA-256,SCRAM-SHA-512',
      ...[256, 512].map((bits) => `listener.name.sasl.scram-sha-${bits}.sasl.jaas.config=${login}`),
      'listener.name.sasl.ssl.client.auth=required',
      'ssl.keystore.type=PEM',
      `ssl.keystore.location=${both}`,
      'ssl.truststore.type=PEM',
      `ssl.truststore.location=${cert}`,
    ],
    formatFlags: [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=omloop,password=${PASSWORD}]`),
  });
});

afterAll(async () => {
  await kafka?.stop();
  rmSync(folder, { recursive: true });
});

function flags(changes = {}) {
  const usual = { ca: cert, cert, key, user: 'omloop', password: PASSWORD };
  const given = Object.entries({ ...usual, ...changes }).filter(([, value]) => value);
  return [
    '--kafka',
    kafka.nodes[0].saslAddress,
    ...given.flatMap(([name, value]) => [`--kafka-${name}`, value]),
  ];
}

test('events go in and conflicts come out over TLS, with a client certificate and SCRAM', async () => {
  const { stop } = await built.serve(['serve', '--data', scratchFolder(), '--clock', 'events', ...flags()]);
  const subscriber = await subscribe(kafka.brokers, 'omloop.conflicts');

  const sent = await built.run(
    ['send', ...flags({ sasl: 'scram-sha-256' }), '-'],
    jsonLines([...shuttle(), delay(10)]),
  );

  expect(sent).toMatchObject({ code: 0, stderr: '' });
  await subscriber.until((records) => records.some(({ value }) => value.includes('"shortfall":360')));
  await subscriber.close();
  expect(JSON.stringify(await stop('SIGTERM'))).not.toContain(PASSWORD);
});

test.each([
  ['an authority that is not trusted', { ca: undefined }, /self.signed/],
  ['a wrong password', { password: 'wrong-password' }, /authentication failed/i],
  ['a user with no password', { password: undefined }, /must come together/],
])('%s is refused, with its cause and no secret', async (_, changes, cause) => {
  const { code, stderr } = await built.run(['send', ...flags(changes), '-'], jsonLines([delay(10)]));

  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(stderr).not.toMatch(/(scram|wrong)-password/);
});
