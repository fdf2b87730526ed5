import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import cassandra from 'cassandra-driver';
import { unpack } from 'msgpackr';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openArchive } from '../../pipelines/archive/open.ts';
import { RECORD_KINDS } from '../../pipelines/archive/record.ts';
import { archiveContract } from '../archive/contract.ts';
import { batches, DAY, keysOf, readAll, record } from '../archive/records.ts';
import { built } from '../cli/command.ts';
import { recording, replayed } from '../replay/recording.ts';
import { scratchFolder } from '../scratch.ts';
import { type CassandraNode, startCassandra, type TestCassandra } from '../servers/cassandra.ts';
import { eventually } from '../servers/witness.ts';
import { delay, shuttle } from '../service/shuttle.ts';

const folder = mkdtempSync(join(tmpdir(), 'omloop-tls-'));
const [cert, key, both] = ['cert', 'key', 'both'].map((name) => join(folder, `${name}.pem`));
let cluster: TestCassandra;
let east: CassandraNode;
let west: CassandraNode;
let witness: cassandra.Client;
let networks = 0;

const cql = async (query: string, ...values) =>
  Array.fromAsync(await witness.execute(query, values, { prepare: true }));

/** East asks for a password, and offers TLS. Every new Cassandra has this user. */
const eastUrl = (keyspace = 'omloop', options = 'tls=no', user = 'cassandra:cassandra') =>
  `${east.urlOf(keyspace).replace('//', `//${user}@`)}&${options}`;

async function open(url: string, network = `network-${++networks}`) {
  const archive = await openArchive(url, network);
  onTestFinished(() => archive.close());
  return archive;
}

beforeAll(async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  execFileSync('sh', ['-c', 'cat "$0" "$1" >"$2"', key, cert, both]);
  cluster = await startCassandra(
    {
      east: {
        tombstone_warn_threshold: 100,
        authenticator: 'PasswordAuthenticator',
        client_encryption_options: {
          enabled: true,
          optional: true,
          require_client_auth: true,
          ssl_context_factory: { class_name: 'org.apache.cassandra.security.PEMBasedSslContextFactory' },
          keystore: both,
          truststore: cert,
        },
      },
      west: {},
    },
    ['-XX:TieredStopAtLevel=1'],
  );
  [east, west] = cluster.nodes;
  witness = new cassandra.Client({
    contactPoints: [east.address],
    localDataCenter: 'east',
    protocolOptions: { port: Number(east.address.split(':')[1]) },
    credentials: { username: 'cassandra', password: 'cassandra' },
  });
  await eventually(async () => expect(await cql('SELECT data_center FROM system.peers')).toHaveLength(1));
  // As the networks of a service do, each in its process.
  const archives = await Promise.all(
    [eastUrl(), eastUrl(), west.urlOf('omloop')].map((url) => openArchive(url, 'first')),
  );
  await Promise.all(archives.map((archive) => archive.close()));
});

afterAll(async () => {
  await witness?.shutdown();
  await cluster?.stop();
  rmSync(folder, { recursive: true });
});

describe('the contract', () => {
  archiveContract(() => {
    const network = `network-${++networks}`;
    return () => openArchive(eastUrl(), network);
  });
});

describe('the keyspace', () => {
  const replicationOf = async (keyspace: string) =>
    (await cql('SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?', keyspace))[0]
      .replication;

  test('is made with copies in every data centre, and never altered', async () => {
    await open(eastUrl('omloop', 'tls=no&replication=east:2'));
    expect(await replicationOf('omloop')).toEqual({
      class: 'org.apache.cassandra.locator.NetworkTopologyStrategy',
      east: '1',
      west: '1',
    });
  });

  test('takes the replication of the URL, and a data centre without a copy is refused', async () => {
    await open(eastUrl('Table', 'tls=no&replication=east:1'));
    expect(await replicationOf('table')).not.toHaveProperty('west');
    await expect(eventually(() => open(west.urlOf('table')).then(() => 'opened', String))).resolves.toMatch(
      'keeps no copy in west',
    );
  });

  test('is shared by networks that see, and drop, only their own', async () => {
    const [north, south] = [await open(eastUrl()), await open(eastUrl())];
    await north.write([record(1, 0, { site: 'north' })]);
    await south.write([record(1, 0, { site: 'south' })]);
    await north.dropBefore('2028-01-01');
    expect(await north.days()).toEqual([]);
    expect(await readAll(south)).toEqual([record(1, 0, { site: 'south' })]);
  });
});

describe('partitions', () => {
  const rowsOf = async (table: string, column: string, network: string) =>
    (await cql(`SELECT ${column} AS key FROM omloop.omloop_${table}`)).filter(({ key }) =>
      key.startsWith(network),
    );

  test('stay small under many commits, a huge one and large records, and are all dropped', async () => {
    const archive = await open(eastUrl(), 'bounded');
    const all = [
      ...batches(0, 255, 65),
      ...batches(256, 256, 17_000),
      ...batches(257, 300, 1, { raw: Buffer.alloc(100_000, 'raw') }),
      record(301, 0, { body: 'more than one write may hold '.repeat(700_000) }),
    ];
    await archive.write(all);

    const sizes = Map.groupBy(await rowsOf('records', 'partition', 'bounded'), ({ key }) => key);
    expect(Math.max(...sizes.values().map((rows) => rows.length))).toBe(256);
    const fullest = await cql(
      `SELECT details FROM omloop.omloop_records WHERE partition = 'bounded/${DAY}/event/a/0/0/0'`,
    );
    expect(fullest.flatMap(({ details }) => unpack(zstdDecompressSync(details)))).toHaveLength(16_384);
    expect(new Set((await rowsOf('large', 'record', 'bounded')).map(({ key }) => key)).size).toBe(45);
    const read = await readAll(archive);
    expect(keysOf(read)).toEqual(keysOf(all));
    expect(read.at(-1).body === all.at(-1).body).toBe(true);

    await archive.dropBefore('2028-01-01');
    const tables = { days: 'network', partitions: 'volume', records: 'partition', large: 'record' };
    for (const [table, column] of Object.entries(tables))
      expect(await rowsOf(table, column, 'bounded')).toEqual([]);
  });

  test('get no tombstone for what a record lacks', async () => {
    const archive = await open(eastUrl(), 'bare');
    await archive.write(batches(1, 200, 10, { trips: [], units: [] }));
    const { rows, info } = await witness.execute(
      `SELECT * FROM omloop.omloop_records WHERE partition = 'bare/${DAY}/event/a/0/0/0'`,
    );
    expect(rows).toHaveLength(200);
    expect(info.warnings).toBeUndefined();
  });

  test('leave out a large record until all its content is there', async () => {
    const archive = await open(eastUrl(), 'cut');
    const noise = createHash('shake256', { outputLength: 1_200_000 }).digest('base64');
    const all = [record(1, 0, { body: noise }), record(2)];
    await archive.write(all);
    await cql(
      'DELETE FROM omloop.omloop_large WHERE record = ? AND part = 1',
      `cut/${DAY}/event/a/0/0/0/1/0`,
    );
    expect(await readAll(archive)).toEqual([record(2)]);
    await archive.write(all);
    expect(await readAll(archive)).toEqual(all);
  });
});

describe('signing in', () => {
  const certificates = `tls_cert=${cert}&tls_key=${key}`;

  test('works over TLS, with a client certificate and a password', async () => {
    const archive = await open(eastUrl('omloop', `tls_ca=${cert}&${certificates}`));
    await archive.write([record(1)]);
    expect(await archive.days()).toEqual([DAY]);
  });

  test.each([
    ['an authority that is not trusted', () => eastUrl('omloop', certificates), /self.signed/],
    ['a wrong password', () => eastUrl('omloop', 'tls=no', 'cassandra:s3cret'), /password are incorrect/],
    ['no user', () => east.urlOf('omloop'), /asks for a user/],
    ['a server without TLS', () => west.urlOf('omloop').replace('//', '//me:s3cret@'), /add tls=no/],
    ['an unknown data centre', () => eastUrl().replace('=east', '=north'), /'north', but only found .*east/],
  ])('%s is named, and no password is', async (_, url, cause) => {
    const failure = await open(url()).catch(String);
    expect(failure).toMatch(cause);
    expect(failure).not.toMatch('s3cret');
  });
});

test('a report and a replay of a simulated morning are the same from Cassandra as from Parquet', async () => {
  const files = scratchFolder();
  const service = await recording({ archive: files, timeZone: 'Europe/Amsterdam' });
  const events = (await built.run(['simulate', '--scale', '0.1', '--until', '08:30'])).stdout
    .trim()
    .split('\n');
  for (let at = 0; at < events.length; at += 200) {
    await service.command(`[${events.slice(at, at + 200)}]`);
    if (at === 2000) await service.archive();
  }
  await service.archive();
  const [{ id, units, trips }] = (await service.conflicts()).filter(
    ({ units, trips }) => units[0] && trips[0],
  );
  await service.stop();
  const [parquet, copy] = [await open(files, 'default'), await open(eastUrl(), 'default')];
  for (const day of await parquet.days())
    for (const kind of RECORD_KINDS)
      for await (const page of parquet.read({ day, kind })) await copy.write(page);

  async function answers(archive: string) {
    // With no store, all must come from the archive.
    const [data, out] = [scratchFolder(), scratchFolder()];
    const questions = [
      { verify: true },
      { at: '08:00' },
      { tolerance: '600' },
      { unit: units[0] },
      { trip: trips[0] },
      { conflict: id },
    ];
    const replays = [];
    for (const question of questions)
      replays.push(await replayed({ data, archive, date: DAY, json: true, ...question }));
    await built.run(['report', '--data', data, '--archive', archive, '--date', DAY, '--out', out]);
    const report = globSync('*/*/*', { cwd: out }).map((file) => [
      basename(file),
      readFileSync(join(out, file), 'utf8'),
    ]);
    return { replays, report: Object.fromEntries(report) };
  }

  const { replays, report } = await answers(eastUrl());
  const [verified, minute, other, ...histories] = replays.map(({ json }) => json);
  expect(verified).toMatchObject({ differences: 0 });
  for (const found of [minute.conflicts, other.differences, ...histories.map(({ lines }) => lines)])
    expect(found.length).toBeGreaterThan(0);
  expect(report['punctuality.csv']).toContain(DAY);
  expect({ replays, report }).toEqual(await answers(files));
});

describe('an outage', () => {
  test('of a node that is frozen ends in an error', async () => {
    const url = `${west.urlOf('omloop')}&deadline=2`;
    const archive = await open(url);
    west.signal('SIGSTOP');
    onTestFinished(() => west.signal('SIGCONT'));
    await Promise.all(
      [archive.write([record(1)]), open(url)].map((each) =>
        expect(each).rejects.toThrow(/^Cassandra at 127.*did not reply/),
      ),
    );
  });

  test('of one data centre stops no write in the other, and every record arrives once it is back', async () => {
    const all = [
      ...batches(1, 600, 5, { body: '{}' }),
      ...batches(601, 610, 1, { raw: Buffer.alloc(9000, 'raw') }),
    ];
    await (await open(eastUrl(), 'sites')).write(all.slice(0, 500));

    await west.kill();
    await expect(open(west.urlOf('omloop'))).rejects.toThrow(/^Cassandra at 127.*ECONNREFUSED/);
    const writer = await open(eastUrl(), 'sites');
    for (let at = 500; at < all.length; at += 500) await writer.write(all.slice(at, at + 500));
    await west.start();

    // Such a read asks no other data centre.
    const reader = await open(west.urlOf('omloop'), 'sites');
    await eventually(async () => expect(await readAll(reader)).toHaveLength(all.length));
    expect(await readAll(reader)).toEqual(all);
  });

  test('delays no conflict of `omloop serve`, and loses no record', async () => {
    const url = west.urlOf('omloop');
    const flags = ['--clock', 'events', '--network', 'served', '--archive', url, '--archive-every', '1'];
    const service = await built.serve(['serve', '--data', scratchFolder(), ...flags]);
    const gauge = async (name: string) =>
      Number(
        new RegExp(`^omloop_outlet_${name}\\{outlet="archive".* (\\d+)$`, 'm').exec(
          await service.get('/metrics'),
        )[1],
      );
    const caughtUp = () =>
      eventually(async () => expect([await gauge('lag'), await gauge('failing')]).toEqual([0, 0]));
    await service.command(shuttle());
    await caughtUp();

    await west.kill();
    for (const minutes of [10, 12, 0]) {
      await service.command([delay(minutes)]);
      expect(await service.conflicts()).toHaveLength(minutes > 0 ? 1 : 0);
    }
    await eventually(async () => expect(await gauge('failing')).toBe(1));
    expect(await gauge('lag')).toBeGreaterThanOrEqual(3);
    expect(await service.get('/health/ready')).toMatchObject({
      ready: true,
      outlets: [{ name: 'archive', error: expect.stringContaining(`Cassandra at ${west.address}`) }],
    });
    await west.start();
    await caughtUp();

    const archive = await open(url, 'served');
    const events = await readAll(archive, { trip: '3020' });
    expect(events.map(({ seconds }) => seconds)).toEqual([undefined, 600, 720, 0]);
    const changes = await readAll(archive, { kind: 'change', unit: '9547' });
    expect(changes.map(({ status }) => status)).toEqual(['opened', 'updated', 'resolved']);
    expect(await readAll(archive, { kind: 'input' })).toHaveLength(4);
  });
});
