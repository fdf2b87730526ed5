import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { z } from 'zod';
import { date } from '../domain/events/values.ts';
import { Refusal } from '../domain/refusal.ts';
import { DEFAULT_SETTINGS, type Settings } from '../domain/settings.ts';
import { DAY, HOUR, zoneOffsets } from '../domain/time.ts';
import { ROLES } from './access/roles.ts';
import { accessFaults, hostnameOf } from './access/settings.ts';
import { tokenEntry } from './access/tokens.ts';
import { flagName, type OptionSpec, SERVE_OPTIONS, variableName } from './options.ts';

function isTimeZone(zone: string): boolean {
  try {
    return Number.isFinite(zoneOffsets(zone)(0));
  } catch {
    return false;
  }
}

const text = z.string('must be text').min(1, 'must not be empty');
const yesOrNo = z.union([z.boolean(), z.stringbool()], 'must be yes or no');
const choice = <const Name extends string>(...names: Name[]) =>
  z.preprocess((value) => String(value).toLowerCase(), z.enum(names, `must be one of ${names.join(', ')}`));
const number = (least: number, most: number) => {
  const range = `must be a number from ${least} to ${most}`;
  // Coercing anything else would make 0 of an empty value, and 1 of `true`.
  const written = z.union([z.number(), z.string().regex(/\S/, range)], range);
  return written.pipe(z.coerce.number<string | number>(range).min(least, range).max(most, range));
};
const list = <Item extends z.ZodType>(item: Item, separator: RegExp) =>
  z.preprocess(
    (value) => (Array.isArray(value) ? value : String(value).split(separator).filter(Boolean)),
    z.array(item),
  );

const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true });
const origin = httpUrl
  .transform((url) => new URL(url))
  .refine((url) => url.href === `${url.origin}/`, 'must have no path, query or password')
  .transform((url) => url.origin);
const hostname = text
  .refine(
    (host) => /^[^/*@]+$/.test(host) && hostnameOf(`http://${host}`),
    'must be names such as omloop.example.org',
  )
  .transform((host) => hostnameOf(`http://${host}`));
const MAPPING = `must be VALUE=ROLE, with one of the roles ${ROLES.join(', ')}`;
const roleMapping = z
  .string(MAPPING)
  .regex(new RegExp(`.=(${ROLES.join('|')})$`), MAPPING)
  .transform((entry) => {
    const split = entry.lastIndexOf('=');
    return { value: entry.slice(0, split), role: entry.slice(split + 1) };
  });
const header = z
  .string()
  .regex(/^[\w-]+:.+$/, 'must look like "Name: value"')
  .transform((line) => [line.slice(0, line.indexOf(':')), line.slice(line.indexOf(':') + 1).trim()] as const);
const feed = z.preprocess(
  (value) => (typeof value === 'string' ? { url: value } : value),
  z.strictObject(
    { url: httpUrl, headers: z.record(z.string(), z.coerce.string()).optional() },
    'must be a URL, or have the keys url and headers',
  ),
);

/** `KIND=SETTING` entries or, in a file, a mapping. */
const ruleSettings = z.preprocess(
  (value) => {
    if (value?.constructor === Object) return value;
    const entries = String(value)
      .split(/[\s,]+/)
      .filter(Boolean);
    return Object.fromEntries(entries.map((entry) => entry.split('=')));
  },
  z.record(z.string(), choice('off', 'minor', 'major', 'critical')),
);

const schema = z.strictObject({
  data: text.default('omloop-data'),
  host: text.default('127.0.0.1'),
  port: number(0, 65_535).refine(Number.isInteger, 'must be a whole number').default(8080),
  logLevel: choice('debug', 'info', 'warn', 'error', 'silent').default('info'),
  tokens: list(tokenEntry, /[\s,]+/).default([]),
  publicUrl: origin.optional(),
  allowedHosts: list(hostname, /[\s,]+/).default([]),
  oidcIssuer: httpUrl.optional(),
  oidcClientId: text.optional(),
  oidcClientSecret: text.optional(),
  oidcScopes: list(text, /[\s,]+/).default(['profile']),
  oidcNameClaim: text.default('preferred_username'),
  oidcRolesClaim: text.default('roles'),
  oidcRoles: list(roleMapping, /[\s,]+/).default(ROLES.map((role) => ({ value: `omloop-${role}`, role }))),
  oidcAudience: text.optional(),
  sessionLife: number(1, 30 * DAY).default(12 * HOUR),
  rateLimit: number(1, 1_000_000).default(2000),
  maxSockets: number(1, 100_000).default(1000),
  requestTimeout: number(1, HOUR).default(120),
  store: text.optional(),
  clock: choice('events', 'wall').default('wall'),
  plan: text.optional(),
  sheets: list(text, /\r?\n/).default([]),
  date: date.optional(),
  routeTypes: z
    .union(
      [z.enum(['rail', 'all']), list(z.coerce.number().int(), /[\s,]+/)],
      'must be rail, all, or numbers',
    )
    .default('rail'),
  timeZone: text.refine(isTimeZone, 'must be a time zone such as Europe/Amsterdam').optional(),
  tolerance: number(1, DAY).default(DEFAULT_SETTINGS.toleranceSeconds),
  turnTime: number(0, DAY).default(DEFAULT_SETTINGS.turnSeconds),
  samePlace: number(0, 100_000).default(DEFAULT_SETTINGS.samePlaceMetres),
  detour: number(1, 10).default(DEFAULT_SETTINGS.detourRatio),
  majorFrom: number(0, DAY).default(DEFAULT_SETTINGS.majorSeconds),
  criticalFrom: number(0, DAY).default(DEFAULT_SETTINGS.criticalSeconds),
  majorSeats: number(0, 1).default(DEFAULT_SETTINGS.majorSeatShare),
  couplingTime: number(0, DAY).default(DEFAULT_SETTINGS.couplingSeconds),
  shuntTime: number(0, DAY).default(DEFAULT_SETTINGS.shuntSeconds),
  stablingTime: number(1, DAY).default(DEFAULT_SETTINGS.stablingSeconds),
  clashTime: number(1, HOUR).default(DEFAULT_SETTINGS.clashSeconds),
  crewTime: number(0, DAY).default(DEFAULT_SETTINGS.crewSeconds),
  positionError: number(1, 100_000).default(DEFAULT_SETTINGS.positionMetres),
  freshFor: number(1, DAY).default(DEFAULT_SETTINGS.freshSeconds),
  silence: number(60, DAY).default(DEFAULT_SETTINGS.silenceSeconds),
  rule: ruleSettings.default({}),
  ruleModule: list(text, /\r?\n/).default([]),
  realtime: list(feed, /\s+/).default([]),
  realtimeHeader: list(header, /\r?\n/).default([]),
  realtimeInterval: number(0.1, HOUR).default(15),
  realtimeTimeout: number(0.1, HOUR).default(20),
  kafka: list(z.string().regex(/^[^\s/]+:\d+$/, 'must be host:port'), /[\s,]+/).default([]),
  topicPrefix: text.regex(/^[\w.-]{1,200}$/, 'may hold letters, digits, ., _ and -').default('omloop'),
  createTopics: yesOrNo.default(true),
  kafkaTls: yesOrNo.optional(),
  kafkaCa: text.optional(),
  kafkaCert: text.optional(),
  kafkaKey: text.optional(),
  kafkaUser: text.optional(),
  kafkaPassword: text.optional(),
  kafkaSasl: choice('plain', 'scram-sha-256', 'scram-sha-512').default('scram-sha-512'),
  trainEncoding: choice('json', 'msgpack', 'xml').default('json'),
  materialEncoding: choice('json', 'msgpack', 'xml').default('json'),
  infoplusTopics: list(
    z.string().regex(/^[\w.-]{1,249}$/, 'may hold letters, digits, ., _ and -'),
    /[\s,]+/,
  ).default([]),
  wait: number(0, 30 * DAY).default(DEFAULT_SETTINGS.waitSeconds),
  retention: number(HOUR, 90 * DAY).default(DEFAULT_SETTINGS.retentionSeconds),
} satisfies Record<keyof typeof SERVE_OPTIONS, z.ZodType>);

export type Config = z.output<typeof schema>;

/** Flags win from variables, and variables from the file. No value is repeated in an error: it may be a secret. */
export async function loadConfig(
  flags: Readonly<Record<string, unknown>>,
  options: Readonly<Record<string, OptionSpec>> = SERVE_OPTIONS,
  variables: NodeJS.ProcessEnv = process.env,
): Promise<Config> {
  const path = (flags.config as string | undefined) ?? variables.OMLOOP_CONFIG;
  const file = path ? await readConfigFile(path) : {};
  const values: Record<string, unknown> = {};
  const places: Record<string, string> = {};
  for (const key of Object.keys(options)) {
    const sources = [
      [`--${flagName(key)}`, flags[key]],
      [variableName(key), variables[variableName(key)] || undefined],
      [`${path}: ${key}`, file[key] ?? undefined],
    ] as const;
    [places[key], values[key]] = sources.find(([, value]) => value !== undefined) ?? sources[0];
  }
  const { data, error } = schema.safeParse(values);
  const faults = error
    ? error.issues.map(({ path: [key, index], message }) => {
        const entry = key === 'tokens' && typeof index === 'number' ? `entry ${index + 1} ` : '';
        return [String(key), entry + message];
      })
    : accessFaults(data);
  if (error || faults.length > 0)
    throw new Refusal(faults.map(([key, message]) => `${places[key]} ${message}`).join('\n'));
  return data;
}

/** The parser's own messages quote the file, so only their code and place are given. */
async function readYaml(path: string): Promise<unknown> {
  const { parseDocument } = await import('yaml');
  const bytes = await readFile(path).catch((error) => {
    throw new Refusal(`${path}: ${error.message}`);
  });
  const document = parseDocument(legacyHookDecode(bytes), { logLevel: 'error' });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const cause = fault.code.toLowerCase().replaceAll('_', ' ');
    const { line, col } = fault.linePos?.[0] ?? {};
    throw new Refusal(`${path}: not valid YAML (${cause}) at line ${line}, column ${col}`);
  }
  try {
    return document.toJS();
  } catch {
    throw new Refusal(`${path}: a value that starts with * needs quotes, unless it names an anchor`);
  }
}

async function readConfigFile(path: string): Promise<Record<string, unknown>> {
  const file = (await readYaml(path)) ?? {};
  if (file?.constructor !== Object) throw new Refusal(`${path}: must hold settings as key: value`);
  const known = Object.keys(SERVE_OPTIONS);
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  return Object.fromEntries(
    Object.entries(file).map(([name, value], index) => {
      const key = known.find((each) => plain(each) === plain(name));
      if (key) return [key, value];
      // A missing space or line break makes a value part of a key.
      const shown = /^[a-z_-]{1,23}$/i.test(name) && value !== null ? name : `like key ${index + 1}`;
      throw new Refusal(`${path}: there is no setting ${shown}; the settings are ${known.join(', ')}`);
    }),
  );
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

export function storeUrl({ store, data }: Config): string {
  return store ?? `sqlite:${join(data, 'omloop.db')}`;
}
