import { z } from 'zod';
import { SEVERITIES } from '../domain/conflict.ts';
import { date } from '../domain/events/values.ts';
import { DEFAULT_SETTINGS } from '../domain/settings.ts';
import { DAY, HOUR, zoneOffsets } from '../domain/time.ts';
import { DEFAULT_NETWORK } from '../mapstore/networks.ts';
import { ROLES } from './access/roles.ts';
import { hostnameOf } from './access/settings.ts';
import { tokenEntry } from './access/tokens.ts';
import type { SERVE_OPTIONS } from './options.ts';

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
  z.record(z.string(), choice('off', ...SEVERITIES.toReversed())),
);

const address = z.string().regex(/^[^\s/]+:\d+$/, 'must be host:port');

/** It is part of tables' names, topics and paths. */
const label = z.preprocess(
  (value) => String(value).toLowerCase(),
  z
    .string()
    .regex(
      /^(?=.{1,24}$)[a-z][a-z\d]*(-[a-z\d]+)*$/,
      'takes names of up to 24 letters, digits and hyphens, starting with a letter',
    ),
);

export const schema = z.strictObject({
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
  kafka: list(address, /[\s,]+/).default([]),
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
  archive: z
    .preprocess(
      (value) => (/^(off|no|false)$/i.test(String(value)) ? 'off' : value),
      text.regex(/^(cassandra:\/\/|(?![\w+.-]{2,}:))/i, 'must be a folder, cassandra://… or off'),
    )
    .optional(),
  archiveEvery: number(0.1, HOUR).default(300),
  archiveDays: number(1, 100_000).refine(Number.isInteger, 'must be a whole number').optional(),
  reports: text.optional(),
  node: text.max(200, 'is too long').optional(),
  advertise: origin.optional(),
  site: label.default('main'),
  lease: number(0.5, 600).default(2),
  networks: z
    .preprocess(
      (value) => (value?.constructor === Object ? Object.keys(value) : value),
      list(label, /[\s,]+/),
    )
    .refine((names) => new Set(names).size === names.length, 'names a network twice')
    .refine((names) => names.length <= 1000, 'may name 1,000 at most')
    .default([]),
  network: label.default(DEFAULT_NETWORK),
  copies: number(1, 100).refine(Number.isInteger, 'must be a whole number').default(2),
  hazelcast: list(address, /[\s,]+/).default([]),
  hazelcastCluster: text.default('dev'),
} satisfies Record<keyof typeof SERVE_OPTIONS, z.ZodType>);

export type Config = z.output<typeof schema>;
