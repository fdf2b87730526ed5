import { readFileSync } from 'node:fs';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { Refusal } from '../../domain/refusal.ts';

export interface CassandraSettings {
  /** Each as `host:port`. */
  readonly contactPoints: string[];
  /** Of the nodes that the cluster itself names. */
  readonly port: number;
  readonly keyspace: string;
  readonly datacenter: string;
  /** The copies in each data centre, if the keyspace has to be made. */
  readonly replication?: ReadonlyMap<string, number>;
  readonly credentials?: { username: string; password: string };
  readonly tls?: ConnectionOptions;
  readonly deadlineMilliseconds: number;
}

const OPTIONS = [
  'datacenter',
  'replication',
  'password_file',
  'tls',
  'tls_ca',
  'tls_cert',
  'tls_key',
  'deadline',
];
const DEFAULT_PORT = 9042;
const DEFAULT_DEADLINE_SECONDS = 10;

/** `URL` takes only one host. An @ past the hosts means that a / or ? in the password has ended them early. */
const SHAPE = /^cassandra:\/\/(?:([^:/?#@]+)(?::([^/?#@]*))?@)?([^/?#@]+)\/([^/?#@]*)\/?(?:\?([^#@]*))?$/i;
const HOST = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d{1,5}))?$/i;

/** No part of the URL is repeated in an error, since a mistyped password could be anywhere in it. */
const badUrl = (problem: string): Refusal => new Refusal(`the archive's URL ${problem}`);

const misshapen = (): Refusal =>
  badUrl(
    'must look like cassandra://user:password@host:port,host/keyspace?datacenter=NAME, ' +
      'with any / ? # % @ in the password percent-encoded',
  );

export function readCassandraUrl(text: string): CassandraSettings {
  const [, user, password, hostList, keyspace, query] = SHAPE.exec(text) ?? [];
  if (hostList === undefined) throw misshapen();
  const hosts = hostList.split(',').map(readHost);
  const port = hosts.find((host) => host.port)?.port ?? DEFAULT_PORT;
  if (!/^[a-z]\w{0,47}$/i.test(keyspace))
    throw badUrl('must name a keyspace of up to 48 letters, digits and _, which starts with a letter');

  const options = new URLSearchParams(query);
  const given = [...options.keys()];
  if (given.some((name) => !OPTIONS.includes(name)))
    throw badUrl(`has an unknown option; the options are ${OPTIONS.join(', ')}`);
  if (new Set(given).size < given.length) throw badUrl('has an option twice');
  const datacenter = options.get('datacenter');
  if (!datacenter) throw badUrl('must name the nearest data centre, as in ?datacenter=datacenter1');
  const seconds = Number(options.get('deadline') ?? DEFAULT_DEADLINE_SECONDS);
  if (!(seconds >= 0.5 && seconds <= 600)) throw badUrl('must have a deadline from 0.5 to 600 seconds');

  const names = hosts.map(({ name }) => name);
  return {
    contactPoints: hosts.map((host) => `${host.written}:${host.port ?? port}`),
    port,
    // As CQL reads a name without quotes.
    keyspace: keyspace.toLowerCase(),
    datacenter,
    replication: readReplication(options.get('replication'), datacenter),
    credentials: readCredentials(user, password, options),
    tls: readTls(options, user !== undefined, names),
    deadlineMilliseconds: Math.round(seconds * 1000),
  };
}

function readHost(text: string): { name: string; written: string; port?: number } {
  const [whole, name, ipv6, digits] = HOST.exec(text) ?? [];
  const port = digits === undefined ? undefined : Number(digits);
  if (!whole || port === 0 || Number(port) > 65_535) throw misshapen();
  return { name: name ?? ipv6, written: name ?? `[${ipv6}]`, port };
}

function readReplication(text: string | null, datacenter: string): Map<string, number> | undefined {
  if (text === null) return;
  const copies = new Map<string, number>();
  for (const entry of text.split(',')) {
    const [, name, count] = /^(.+):([1-9])$/.exec(entry.trim()) ?? [];
    if (!name) throw badUrl('must have a replication such as east:3,west:3, with 1 to 9 copies in each');
    copies.set(name, Number(count));
  }
  if (!copies.has(datacenter)) throw badUrl('has a replication that leaves out its own datacenter');
  return copies;
}

function readCredentials(
  user: string | undefined,
  written: string | undefined,
  options: URLSearchParams,
): CassandraSettings['credentials'] {
  if (user === undefined) {
    if (options.has('password_file')) throw badUrl('has a password_file, but no user');
    return;
  }
  const password =
    decode(written ?? '') ||
    (fileOf(options, 'password_file')?.replace(/[\r\n]+$/, '') ?? process.env.OMLOOP_ARCHIVE_PASSWORD);
  if (!password) throw badUrl('has a user, but no password, password_file or OMLOOP_ARCHIVE_PASSWORD');
  return { username: decode(user), password };
}

function readTls(options: URLSearchParams, hasUser: boolean, names: string[]): ConnectionOptions | undefined {
  const [ca, cert, key] = ['tls_ca', 'tls_cert', 'tls_key'].map((name) => fileOf(options, name));
  const hasFiles = (ca ?? cert ?? key) !== undefined;
  const tls = options.get('tls')?.toLowerCase() ?? (hasFiles || hasUser ? 'yes' : 'no');
  if (tls !== 'yes' && tls !== 'no') throw badUrl('must have tls=yes or tls=no');
  if (tls === 'no' && hasFiles) throw badUrl('has tls=no, and a file for TLS');
  if ((cert === undefined) !== (key === undefined)) throw badUrl('must have both tls_cert and tls_key');
  if (tls === 'no') return;
  return {
    ca,
    cert,
    key,
    // By default the driver accepts any certificate.
    rejectUnauthorized: true,
    // It knows a node only by its address.
    checkServerIdentity: (address, certificate) =>
      names.some((name) => !checkServerIdentity(name, certificate))
        ? undefined
        : checkServerIdentity(address, certificate),
  };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw misshapen();
  }
}

function fileOf(options: URLSearchParams, option: string): string | undefined {
  const file = options.get(option);
  try {
    return file === null ? undefined : readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  } catch (error) {
    throw badUrl(`has a ${option} that cannot be read: ${(error as NodeJS.ErrnoException).code}`);
  }
}
