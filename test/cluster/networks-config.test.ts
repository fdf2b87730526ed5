import { expect, test } from 'vitest';
import { loadConfig, loadConfigs } from '../../src/config.ts';
import { SERVE_OPTIONS, STORE_OPTIONS } from '../../src/options.ts';
import { TOKENS } from '../access/signed-in.ts';
import { scratchFile } from '../scratch.ts';

const load = (yaml: string, flags = {}) =>
  loadConfigs({ config: scratchFile('omloop.yaml', yaml), ...flags }, SERVE_OPTIONS, {});

const TWO = `
plan: dutch.zip
timeZone: Europe/Amsterdam
tolerance: 90
networks:
  default:
  North: { time-zone: Europe/Oslo }
`;

test('a network has the settings at the top unless it has its own, but not the data of the default network', async () => {
  expect(await load(TWO)).toMatchObject([
    {
      network: 'default',
      topicPrefix: 'omloop',
      timeZone: 'Europe/Amsterdam',
      tolerance: 90,
      plan: 'dutch.zip',
    },
    { network: 'north', topicPrefix: 'omloop-north', timeZone: 'Europe/Oslo', tolerance: 90 },
  ]);
  expect((await load(TWO, { network: 'north' })).map(({ plan }) => plan)).toEqual([undefined]);
});

test('a command on one store must be told which network', async () => {
  await expect(loadConfig({ config: scratchFile('omloop.yaml', TWO) }, STORE_OPTIONS, {})).rejects.toThrow(
    'pick one of default, north with --network',
  );
});

test.each([
  ['networks: [north, North]', 'names a network twice'],
  ['networks: ["a_b; DROP TABLE x"]', 'takes names of up to 24 letters'],
  ['networks: { north: { port: 1 } }', 'networks: north: port is the same for all networks'],
  ['networks: { north: { timeZone: Oslo } }', 'networks: north: timeZone must be a time zone'],
  ['networks: { north: { colour: red } }', 'networks: north: there is no setting colour'],
  ['networks: { a: { topicPrefix: x }, b: { topicPrefix: x } }', 'two networks have the same topicPrefix'],
  ['networks: [a, b]\nplan: a.zip', 'plan is for the network default, and there is none'],
  ['networks: [a, b]\nnetwork: c', 'must be one of a, b'],
  [`host: 0.0.0.0\nnetworks: { a: { tokens: ["${TOKENS[0]}"] }, b: {} }`, 'until there is a sign-in'],
])('%s is refused', async (yaml, reason) => {
  await expect(load(yaml)).rejects.toThrow(reason);
});
