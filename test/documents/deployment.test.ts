import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { get as httpGet } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readCassandraUrl } from '../../pipelines/archive/cassandra-url.ts';
import { archivePlace } from '../../src/archive/place.ts';
import { loadConfig } from '../../src/config.ts';
import { SERVE_OPTIONS, variableName } from '../../src/options.ts';
import { ROOT } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { running } from '../service/running.ts';
import { delay, shuttle } from '../service/shuttle.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const rules = parse(read('deploy/prometheus/alerts.yml')).groups.flatMap(({ rules }) => rules);
const image = Object.fromEntries(
  [...read('Dockerfile').matchAll(/ (OMLOOP_\w+)=(\S+)/g)].map(([, ...pair]) => pair),
);
const WRITE_ENV = join(ROOT, 'deploy/write-env.sh');

/** The Compose file, with the secrets of a new .env filled in. */
function composed() {
  const file = join(scratchFolder(), '.env');
  execFileSync('sh', [WRITE_ENV, file]);
  const secrets = parseEnv(readFileSync(file, 'utf8'));
  const filled = read('docker-compose.yml').replace(/\$\{(\w+):\?.*?\}/g, (_, name) => {
    expect(secrets).toHaveProperty(name);
    return secrets[name];
  });
  return { file, secrets, compose: parse(filled, { merge: true }) };
}

test('the secrets are random, private, and never replaced', () => {
  const { file, secrets } = composed();
  expect(new Set([...Object.values(secrets), ...Object.values(composed().secrets)]).size).toBe(11);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(spawnSync('sh', [WRITE_ENV, file]).status).toBe(1);
  expect(parseEnv(readFileSync(file, 'utf8'))).toEqual(secrets);
});

test('Compose publishes ports on loopback alone', () => {
  const ports = Object.values(composed().compose.services).flatMap(({ ports = [] }) => ports);
  expect(ports.map((port) => port.split(':')[0])).toEqual(Array(8).fill('127.0.0.1'));
});

test.each(['omloop', 'node-3', 'cassandra-omloop'])(
  "the image's and %s's variables are settings of the service, and the image alone lets nobody in",
  async (service) => {
    const variables = { ...image, ...composed().compose.services[service].environment };
    expect(Object.keys(SERVE_OPTIONS).map(variableName)).toEqual(
      expect.arrayContaining(Object.keys(variables)),
    );
    expect(await loadConfig({}, SERVE_OPTIONS, variables)).toMatchObject({
      host: '0.0.0.0',
      kafka: ['kafka:19092'],
    });
    await expect(loadConfig({}, SERVE_OPTIONS, image)).rejects.toThrow('OMLOOP_HOST');
  },
);

test('every profile has its archive on a volume, and the nodes of the cluster share theirs', async () => {
  const { services, volumes } = composed().compose;
  const placeOf = async (name) =>
    archivePlace(await loadConfig({}, SERVE_OPTIONS, { ...image, ...services[name].environment }));
  const volumeAt = (name, path) =>
    services[name].volumes.map((mount) => mount.split(':')).find(([, at]) => path.startsWith(`${at}/`))?.[0];

  const used = [volumeAt('cassandra', '/var/lib/cassandra/data')];
  for (const name of ['omloop', 'node-1', 'node-2', 'node-3']) used.push(volumeAt(name, await placeOf(name)));

  expect(used).toEqual(['cassandra', 'archive', ...Array(3).fill('cluster-archive')]);
  expect(Object.keys(volumes)).toEqual(expect.arrayContaining(used));
  expect(readCassandraUrl(await placeOf('cassandra-omloop'))).toMatchObject({
    contactPoints: ['cassandra:9042'],
    datacenter: services.cassandra.environment.CASSANDRA_DC,
  });
});

test('Prometheus is let in, and gets every metric that an alert or the dashboard uses', async () => {
  const { secrets, compose } = composed();
  const { OMLOOP_TOKENS: tokens, OMLOOP_ALLOWED_HOSTS: allowedHosts } = compose.services.omloop.environment;
  const [job] = parse(read('deploy/prometheus/prometheus.yml')).scrape_configs;
  const token =
    secrets[compose.secrets[job.authorization.credentials_file.replace('/run/secrets/', '')].environment];
  const quiet = await running();
  const { url, request } = await running({ tokens, allowedHosts, realtime: [`${quiet.url}/no-feed`] });
  const body = JSON.stringify([...shuttle(), delay(10)]);
  const headers = { authorization: `Bearer ${secrets.ADMIN_TOKEN}`, 'content-type': 'application/json' };
  await request('/api/events', { method: 'POST', headers, body });

  const scrape = { authorization: `Bearer ${token}`, host: job.static_configs[0].targets[0] };
  const metrics = await text(
    await new Promise((resolve) => httpGet(`${url}/metrics`, { headers: scrape }, resolve)),
  );

  const { panels } = JSON.parse(read('deploy/grafana/dashboards/omloop.json'));
  const queries = [...rules, ...panels.flatMap(({ targets = [] }) => targets)].map(({ expr }) => expr);
  const used = new Set(queries.join(' ').match(/\b(omloop|process|nodejs)_\w+/g));
  expect(used.size).toBeGreaterThan(15);
  expect(metrics.match(/^\w+/gm)).toEqual(expect.arrayContaining([...used]));
  expect(metrics.match(/^\w+(?=\{outlet="archive")/gm)).toEqual([
    'omloop_outlet_lag',
    'omloop_outlet_failing',
  ]);
});

test("the cluster's balancer and Prometheus know every node, by a name that it answers to", () => {
  const { services } = composed().compose;
  const nodes = Object.keys(services).filter((name) => name.startsWith('node-'));
  const addresses = nodes.map((name) => `${name}:8080`);
  expect(nodes).toHaveLength(3);
  expect(nodes.map((name) => services[name].hostname)).toEqual(nodes);
  expect(services['node-1'].environment.OMLOOP_ALLOWED_HOSTS.split(',')).toEqual(
    expect.arrayContaining(nodes),
  );
  expect(parse(read('deploy/prometheus/cluster.yml')).scrape_configs[0].static_configs[0].targets).toEqual(
    addresses,
  );
  expect(read('deploy/haproxy.cfg').match(/node-\d:\d+/g)).toEqual([...addresses, ...addresses]);
});

test('each alert has a unit test, and a section in the manual', () => {
  const names = rules.map(({ alert }) => alert);
  const cases = parse(read('deploy/prometheus/alerts.test.yml')).tests.flatMap(
    (each) => each.alert_rule_test,
  );
  expect(cases.filter(({ exp_alerts }) => exp_alerts.length > 0).map(({ alertname }) => alertname)).toEqual(
    names,
  );
  expect(read('docs/alerts.md').match(/(?<=^## )Omloop\w+/gm)).toEqual(names);
});
