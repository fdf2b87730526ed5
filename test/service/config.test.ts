import { expect, test } from 'vitest';
import { Refusal } from '../../domain/refusal.ts';
import { loadConfig } from '../../src/config.ts';
import { SERVE_OPTIONS } from '../../src/options.ts';
import { scratchFile } from '../scratch.ts';

const load = (flags = {}, variables = {}) => loadConfig(flags, SERVE_OPTIONS, variables);
const TOKEN = `desk:viewer:${'s'.repeat(24)}`;
const fromFile = (content) => load({ config: scratchFile('omloop.yaml', content) });

test('with no set-up it is loopback, SQLite and the wall clock', async () => {
  expect(await load()).toMatchObject({
    host: '127.0.0.1',
    port: 8080,
    data: 'omloop-data',
    clock: 'wall',
    kafka: [],
  });
});

test('a sign-in allows any address, and tokens are read from text and from the file alike', async () => {
  const tokens = [TOKEN, `feed:controller:sha256-${'A'.repeat(64)}`];
  const config = await load({ host: '0.0.0.0' }, { OMLOOP_TOKENS: ` ${tokens.join(',\n')}\n` });

  expect(config.tokens).toMatchObject([
    { name: 'desk', role: 'viewer' },
    { hash: `sha256-${'a'.repeat(64)}` },
  ]);
  expect(await fromFile(JSON.stringify({ host: '0.0.0.0', tokens }))).toEqual(config);
});

test('flags win from variables, and variables from the file', async () => {
  const OMLOOP_CONFIG = scratchFile('omloop.yaml', 'port: 1\ntopicPrefix: file\nturn-time: 3\nwait: 4\n');
  const variables = { OMLOOP_CONFIG, OMLOOP_PORT: '2', OMLOOP_TOPIC_PREFIX: 'variable', OMLOOP_WAIT: '' };

  expect(await load({ port: '0' }, variables)).toMatchObject({
    port: 0,
    topicPrefix: 'variable',
    turnTime: 3,
    wait: 4,
  });
});

test('lists and switches are read from text and from the file alike', async () => {
  const realtime = [{ url: 'http://127.0.0.1/a?x=1,2' }, { url: 'http://127.0.0.1/b' }];
  const config = await load(
    { kafka: 'localhost:1, localhost:2', createTopics: 'no', routeTypes: '1,2' },
    { OMLOOP_REALTIME: realtime.map(({ url }) => url).join(' ') },
  );
  const expected = {
    kafka: ['localhost:1', 'localhost:2'],
    createTopics: false,
    routeTypes: [1, 2],
    realtime,
  };

  expect(config).toMatchObject(expected);
  expect(await fromFile(JSON.stringify(expected))).toEqual(config);
});

test.each([
  ['with a byte-order mark and CRLF', '\uFEFFport: 9\r\ndate: 2027-01-04\r\n'],
  ['as JSON with tabs', '\uFEFF{\r\n\t"port": 9,\r\n\t"date": "2027-01-04"\r\n}'],
  ['as UTF-16', Buffer.from('\uFEFFport: 9\r\ndate: 2027-01-04\r\n', 'utf16le')],
])('a file may be saved %s', async (_, content) => {
  expect(await fromFile(content)).toMatchObject({ port: 9, date: '2027-01-04' });
});

test.each([
  [{ host: '0.0.0.0' }, {}, '--host must be a loopback address'],
  [{ publicUrl: 'https://omloop.example' }, {}, '--public-url must be a loopback address until'],
  [{ publicUrl: 'https://omloop.example/desk' }, {}, '--public-url must have no path'],
  [{ publicUrl: 'omloop' }, {}, '--public-url must be an http or https URL'],
  [{ allowedHosts: 'https://omloop.example' }, {}, '--allowed-hosts must be names'],
  [{ tokens: 'desk' }, {}, '--tokens entry 1 must be NAME:ROLE:sha256-HEX or'],
  [{ tokens: `${TOKEN},a:chief:b` }, {}, '--tokens entry 2 must have one of the roles viewer'],
  [{ tokens: TOKEN.slice(0, -1) }, {}, 'a secret of at least 24'],
  [{ tokens: `a:viewer:sha256-${'0'.repeat(63)}` }, {}, '64 hexadecimal digits'],
  [{ tokens: `${TOKEN} other-${TOKEN}` }, {}, 'two entries with the same secret'],
  [{ oidcClientId: 'omloop' }, {}, '--oidc-client-id needs --oidc-issuer'],
  [{ oidcIssuer: 'https://id.example' }, {}, '--oidc-issuer needs --oidc-client-id'],
  [{ oidcIssuer: 'http://id.example', oidcClientId: 'omloop' }, {}, 'must use https'],
  [{ oidcIssuer: 'https://id.example', oidcClientId: 'omloop', host: '::' }, {}, 'needs --public-url'],
  [{ oidcRoles: 'staff=chief' }, {}, '--oidc-roles must be VALUE=ROLE'],
  [{ port: '80a' }, {}, '--port must be a number from 0 to 65535'],
  [{ tolerance: '0' }, {}, '--tolerance must be a number from 1'],
  [{ turnTime: '' }, {}, '--turn-time must be a number from 0'],
  [{ timeZone: 'Amsterdam' }, {}, '--time-zone must be a time zone'],
  [{}, { OMLOOP_CLOCK: 'sundial' }, 'OMLOOP_CLOCK must be one of events, wall'],
  [{}, { OMLOOP_KAFKA: 'localhost' }, 'OMLOOP_KAFKA must be host:port'],
  [{ realtime: ['ftp://me:secret@127.0.0.1/'] }, {}, /^--realtime must be an http or https URL$/],
  [{ realtimeHeader: ['secret'] }, {}, /^--realtime-header must look like "Name: value"$/],
  [{ config: 'nowhere.yaml' }, {}, /^nowhere.yaml: .*no such file/],
])('%j %j is refused by its own name', async (flags, variables, message) => {
  await expect(load(flags, variables)).rejects.toThrow(Refusal);
  await expect(load(flags, variables)).rejects.toThrow(message);
});

test.each([
  ['prot: 1', /omloop.yaml: there is no setting prot; the settings are data, /],
  ['port: many', /omloop.yaml: port must be a number/],
  ['wait: true', /omloop.yaml: wait must be a number/],
  ['- port', /omloop.yaml: must hold settings as key: value/],
  ['port: 1\nstore: a: secret', /omloop.yaml: [^\n]* at line 2, column \d+:?$/],
])('a file with %j is refused', async (content, message) => {
  await expect(fromFile(content)).rejects.toThrow(message);
});
