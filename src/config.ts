import { join } from 'node:path';
import { Refusal } from '../domain/refusal.ts';
import type { Settings } from '../domain/settings.ts';
import { DEFAULT_NETWORK } from '../mapstore/networks.ts';
import { accessFaults } from './access/settings.ts';
import { readConfigFile, settingsIn } from './config-file.ts';
import { type Config, schema } from './config-schema.ts';
import { flagName, type OptionSpec, SERVE_OPTIONS, variableName } from './options.ts';

export type { Config };

/** The settings of a node, which its networks cannot have their own of. */
const OF_THE_NODE = [
  'data',
  'store',
  'host',
  'port',
  'requestTimeout',
  'node',
  'advertise',
  'site',
  'networks',
  'network',
  'copies',
];

/** The settings that bring in one railway's data. At the top they are the default network's alone. */
const OF_ONE_RAILWAY = ['plan', 'sheets', 'date', 'realtime', 'realtimeHeader', 'infoplusTopics'];

/** Each setting's value, and where it was given. */
type Given = Record<string, readonly [place: string, value: unknown]>;

/**
 * The settings of each network, or of the one that `--network` picks. A network's section wins from flags, flags from
 * variables, and variables from the file. No value is repeated in an error: it may be a secret.
 */
export async function loadConfigs(
  flags: Readonly<Record<string, unknown>>,
  options: Readonly<Record<string, OptionSpec>> = SERVE_OPTIONS,
  variables: NodeJS.ProcessEnv = process.env,
): Promise<Config[]> {
  const path = (flags.config as string | undefined) ?? variables.OMLOOP_CONFIG;
  const file = path ? await readConfigFile(path) : {};
  const given: Given = {};
  for (const key of Object.keys(options)) {
    const sources = [
      [`--${flagName(key)}`, flags[key]],
      [variableName(key), variables[variableName(key)] || undefined],
      [`${path}: ${key}`, file[key] ?? undefined],
    ] as const;
    given[key] = sources.find(([, value]) => value !== undefined) ?? sources[0];
  }
  const top = parse(given);
  const isPicked = given.network?.[1] !== undefined;
  if (isPicked && top.networks.length > 0 && !top.networks.includes(top.network))
    throw new Refusal(`${given.network[0]} must be one of ${top.networks.join(', ')}`);

  const sections = Object.entries(
    file.networks?.constructor === Object && 'network' in options ? file.networks : {},
  );
  if (top.networks.length > 0) {
    const unlisted = sections.find(([name]) => !top.networks.includes(name.toLowerCase()));
    if (unlisted)
      throw new Refusal(`${given.networks[0]} leaves out a network that ${path} has settings for`);
    const strays = top.networks.includes(DEFAULT_NETWORK) ? [] : OF_ONE_RAILWAY;
    const stray = `is for the network ${DEFAULT_NETWORK}, and there is none: put it in a network's section`;
    refuse(
      strays.filter((key) => given[key]?.[1] !== undefined).map((key) => [key, stray]),
      given,
    );
  }
  const configs = (isPicked || top.networks.length === 0 ? [top.network] : top.networks).map((network) => {
    const place = `${path}: networks: ${network}`;
    const section = settingsIn(sections.find(([name]) => name.toLowerCase() === network)?.[1], place);
    const own: Given = { ...given, network: [place, network] };
    if (network !== DEFAULT_NETWORK) {
      for (const key of top.networks.length > 0 ? OF_ONE_RAILWAY : []) delete own[key];
      own.topicPrefix = [place, `${top.topicPrefix}-${network}`];
    }
    for (const [key, value] of Object.entries(section)) {
      if (OF_THE_NODE.includes(key))
        throw new Refusal(`${place}: ${key} is the same for all networks, so it goes at the top`);
      if (key in options && value !== null) own[key] = [`${place}: ${key}`, value];
    }
    const config = parse(own);
    refuse(accessFaults(config), own);
    return config;
  });
  if (new Set(configs.map(({ topicPrefix }) => topicPrefix)).size < configs.length)
    throw new Refusal(`${path}: two networks have the same topicPrefix`);
  return configs;
}

/** For a command that works on one network. */
export async function loadConfig(...sources: Parameters<typeof loadConfigs>): Promise<Config> {
  const configs = await loadConfigs(...sources);
  if (configs.length > 1) throw new Refusal(`pick one of ${configs[0].networks.join(', ')} with --network`);
  return configs[0];
}

function parse(given: Given): Config {
  const { data, error } = schema.safeParse(
    Object.fromEntries(Object.entries(given).map(([key, [, value]]) => [key, value])),
  );
  const faults = error?.issues.map(({ path: [key, index], message }): [string, string] => {
    const entry = key === 'tokens' && typeof index === 'number' ? `entry ${index + 1} ` : '';
    return [String(key), entry + message];
  });
  refuse(faults ?? [], given);
  return data as Config;
}

function refuse(faults: readonly [key: string, message: string][], given: Given): void {
  if (faults.length > 0)
    throw new Refusal(faults.map(([key, message]) => `${given[key]?.[0]} ${message}`).join('\n'));
}

export function engineSettings(config: Config, planZone: string | undefined): Partial<Settings> {
  return {
    clock: config.clock,
    timeZone: config.timeZone ?? planZone,
    toleranceSeconds: config.tolerance,
    turnSeconds: config.turnTime,
    samePlaceMetres: config.samePlace,
    detourRatio: config.detour,
    majorSeconds: config.majorFrom,
    criticalSeconds: config.criticalFrom,
    majorSeatShare: config.majorSeats,
    couplingSeconds: config.couplingTime,
    shuntSeconds: config.shuntTime,
    stablingSeconds: config.stablingTime,
    clashSeconds: config.clashTime,
    crewSeconds: config.crewTime,
    positionMetres: config.positionError,
    freshSeconds: config.freshFor,
    silenceSeconds: config.silence,
    rules: config.rule,
    waitSeconds: config.wait,
    retentionSeconds: config.retention,
  };
}

export function refuseDateWithoutPlan({ date, plan }: Config, sheets: readonly string[]): void {
  if (date !== undefined && plan === undefined && sheets.length === 0)
    throw new Refusal('--date picks a day of a plan, so it needs --plan or --sheets');
}

export function storeUrl({ store, data }: Config): string {
  return store ?? `sqlite:${join(data, 'omloop.db')}`;
}
