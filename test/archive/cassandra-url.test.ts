import { expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../domain/refusal.ts';
import { readCassandraUrl } from '../../pipelines/archive/cassandra-url.ts';
import { scratchFile } from '../scratch.ts';

test('a URL may name several nodes, and those without a port take the first that is given', () => {
  expect(readCassandraUrl('cassandra://one/Rail?datacenter=East')).toEqual({
    contactPoints: ['one:9042'],
    port: 9042,
    keyspace: 'rail',
    datacenter: 'East',
    deadlineMilliseconds: 10_000,
  });
  const url = 'CASSANDRA://one,two:9142,[::1],three:1/rail?datacenter=a&replication=a:3,b:2&deadline=1.5';
  expect(readCassandraUrl(url)).toMatchObject({
    contactPoints: ['one:9142', 'two:9142', '[::1]:9142', 'three:1'],
    port: 9142,
    replication: new Map(Object.entries({ a: 3, b: 2 })),
    deadlineMilliseconds: 1500,
  });
});

test('a password comes from the URL, a file or a variable, and goes over TLS', () => {
  vi.stubEnv('OMLOOP_ARCHIVE_PASSWORD', 'variable');
  onTestFinished(() => void vi.unstubAllEnvs());
  const read = (user: string, more = '') =>
    readCassandraUrl(`cassandra://${user}@one/rail?datacenter=a${more}`);
  const file = `&password_file=${scratchFile('password', '\uFEFFfile\r\n')}`;

  expect(read('m%40e:a%2F:b', file).credentials).toEqual({ username: 'm@e', password: 'a/:b' });
  expect(read('me', file).credentials.password).toBe('file');
  expect(read('me')).toMatchObject({
    credentials: { password: 'variable' },
    tls: { rejectUnauthorized: true },
  });
  expect(read('me', '&tls=no').tls).toBeUndefined();
});

test("a node's certificate must name its address, or a host of the URL", () => {
  const { checkServerIdentity } = readCassandraUrl('cassandra://one,two/rail?datacenter=a&tls=yes').tls;
  const fault = (subjectaltname: string) => checkServerIdentity('192.0.2.1', { subject: {}, subjectaltname });
  expect(fault('DNS:two')).toBeUndefined();
  expect(fault('IP Address:192.0.2.1')).toBeUndefined();
  expect(fault('DNS:three, IP Address:192.0.2.2')).toBeInstanceOf(Error);
});

test.each([
  ['me:s3cret/x@one/rail?datacenter=a', 'percent-encoded'],
  ['me:1/s3cret?x@one/rail?datacenter=a', 'percent-encoded'],
  ['me:s3cret%@one/rail?datacenter=a', 'percent-encoded'],
  ['me:s3cret/rail?datacenter=a', 'must look like'],
  ['one:65536/rail?datacenter=a', 'must look like'],
  ['one,/rail?datacenter=a', 'must look like'],
  ['one/?datacenter=a', 'must name a keyspace'],
  ['one/a"s3cret?datacenter=a', 'must name a keyspace'],
  ['one/rail', 'must name the nearest data centre'],
  ['one/rail?datacenter=a&s3cret', 'unknown option'],
  ['one/rail?datacenter=a&datacenter=b', 'option twice'],
  ['one/rail?datacenter=a&deadline=soon', 'deadline'],
  ['one/rail?datacenter=a&replication=3', 'such as east:3'],
  ['one/rail?datacenter=a&replication=b:3', 'leaves out its own'],
  ['me@one/rail?datacenter=a', 'no password'],
  ['one/rail?datacenter=a&password_file=s3cret', 'no user'],
  ['one/rail?datacenter=a&tls=true', 'tls=yes or tls=no'],
  ['one/rail?datacenter=a&tls_ca=s3cret', 'tls_ca that cannot be read: ENOENT'],
  [`one/rail?datacenter=a&tls_ca=${import.meta.filename}&tls=no`, 'a file for TLS'],
  [`one/rail?datacenter=a&tls_key=${import.meta.filename}`, 'both tls_cert and tls_key'],
])('%s is refused without being repeated', (rest, cause) => {
  const read = () => readCassandraUrl(`cassandra://${rest}`);
  expect(read).toThrow(Refusal);
  expect(read).toThrow(cause);
  expect(read).not.toThrow('s3cret');
});
