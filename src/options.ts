/** An option as the command line declares it. `config-schema.ts` reads its value. */
export interface OptionSpec {
  readonly flag: string;
  readonly help: string;
  readonly repeats?: boolean;
}

/** Also of `send`, which reads spreadsheets against them. */
export const PLAN_OPTIONS = {
  plan: { flag: '--plan <gtfs>', help: 'a GTFS timetable, as a zip or a folder' },
  date: { flag: '--date <date>', help: 'the service day to take from the plan, such as 2027-01-04' },
  routeTypes: { flag: '--route-types <types>', help: 'rail (default), all, or GTFS route types such as 1,2' },
  timeZone: {
    flag: '--time-zone <zone>',
    help: "show times, and read spreadsheets, in this zone (default: the plan's)",
  },
} satisfies Record<string, OptionSpec>;

/** The options of both `check` and `serve`. */
export const ENGINE_OPTIONS = {
  ...PLAN_OPTIONS,
  sheets: {
    flag: '--sheets <path>',
    help: 'a CSV or xlsx file, or a folder of them; may be repeated',
    repeats: true,
  },
  tolerance: {
    flag: '--tolerance <seconds>',
    help: 'the least wait that is a late turnaround (default: 60)',
  },
  turnTime: {
    flag: '--turn-time <seconds>',
    help: 'the turn time where a station states none (default: 180)',
  },
  samePlace: { flag: '--same-place <metres>', help: 'stations this close are one place (default: 500)' },
  detour: {
    flag: '--detour <ratio>',
    help: "how much longer a stopper's way may be than an express's (default: 1.25)",
  },
  majorFrom: {
    flag: '--major-from <seconds>',
    help: 'the wait or overlap from which a conflict is major (default: 180)',
  },
  criticalFrom: {
    flag: '--critical-from <seconds>',
    help: 'the wait from which a conflict is critical (default: 900)',
  },
  majorSeats: {
    flag: '--major-seats <share>',
    help: 'the share of its seats that a train lacks when that is major (default: 0.25)',
  },
  couplingTime: {
    flag: '--coupling-time <seconds>',
    help: 'what an unplanned coupling takes where a station states nothing (default: 180)',
  },
  shuntTime: {
    flag: '--shunt-time <seconds>',
    help: 'the time in which a train can be put in any order (default: 900)',
  },
  stablingTime: {
    flag: '--stabling-time <seconds>',
    help: 'a unit that waits this long is stabled (default: 1800)',
  },
  clashTime: { flag: '--clash-time <seconds>', help: 'the least overlap that is a clash (default: 30)' },
  crewTime: { flag: '--crew-time <seconds>', help: 'what a driver needs to change trains (default: 300)' },
  positionError: {
    flag: '--position-error <metres>',
    help: 'how far a fix may lie from its station or track (default: 2000)',
  },
  freshFor: { flag: '--fresh-for <seconds>', help: 'how long a fix counts (default: 600)' },
  silence: {
    flag: '--silence <seconds>',
    help: 'how long a source or a running unit may be quiet (default: 600)',
  },
  rule: {
    flag: '--rule <kind=setting>',
    help: 'off, minor, major or critical, for one rule; may be repeated',
    repeats: true,
  },
  ruleModule: {
    flag: '--rule-module <file>',
    help: 'a module with a rule of your own; may be repeated',
    repeats: true,
  },
} satisfies Record<string, OptionSpec>;

export const KAFKA_OPTIONS = {
  kafka: { flag: '--kafka <brokers>', help: 'Kafka brokers, as host:port,host:port' },
  topicPrefix: { flag: '--topic-prefix <prefix>', help: 'what topic names start with (default: omloop)' },
  createTopics: { flag: '--create-topics <yes|no>', help: 'create topics that are missing (default: yes)' },
  kafkaTls: {
    flag: '--kafka-tls <yes|no>',
    help: 'use TLS (default: yes with a certificate or a user, else no)',
  },
  kafkaCa: { flag: '--kafka-ca <file>', help: "the PEM certificates that sign the brokers' own" },
  kafkaCert: { flag: '--kafka-cert <file>', help: 'a PEM client certificate' },
  kafkaKey: { flag: '--kafka-key <file>', help: 'its PEM key' },
  kafkaUser: { flag: '--kafka-user <name>', help: 'the SASL user' },
  kafkaPassword: { flag: '--kafka-password <password>', help: 'better given as OMLOOP_KAFKA_PASSWORD' },
  kafkaSasl: { flag: '--kafka-sasl <mechanism>', help: 'plain, scram-sha-256 or scram-sha-512 (default)' },
} satisfies Record<string, OptionSpec>;

export const HOSTING_OPTIONS = {
  data: { flag: '--data <dir>', help: 'the folder of the SQLite store (default: omloop-data)' },
  host: {
    flag: '--host <address>',
    help: 'the address to listen on; beyond loopback it needs a sign-in (default: 127.0.0.1)',
  },
  port: { flag: '--port <n>', help: 'the port to listen on, or 0 for any free one (default: 8080)' },
  logLevel: { flag: '--log-level <level>', help: 'debug, info (default), warn, error or silent' },
} satisfies Record<string, OptionSpec>;

export const ACCESS_OPTIONS = {
  tokens: { flag: '--tokens <entries>', help: 'NAME:ROLE:sha256-HEX, from omloop token; parted by commas' },
  publicUrl: { flag: '--public-url <url>', help: 'the address that people use, behind a TLS proxy' },
  allowedHosts: { flag: '--allowed-hosts <names>', help: 'other names by which the service is reached' },
  oidcIssuer: { flag: '--oidc-issuer <url>', help: 'the OpenID Connect provider that people sign in with' },
  oidcClientId: { flag: '--oidc-client-id <id>', help: "the service's id there" },
  oidcClientSecret: {
    flag: '--oidc-client-secret <secret>',
    help: 'better given as OMLOOP_OIDC_CLIENT_SECRET',
  },
  oidcScopes: { flag: '--oidc-scopes <scopes>', help: 'what to ask for besides openid (default: profile)' },
  oidcNameClaim: { flag: '--oidc-name-claim <claim>', help: "a person's name (default: preferred_username)" },
  oidcRolesClaim: { flag: '--oidc-roles-claim <claim>', help: "a person's roles or groups (default: roles)" },
  oidcRoles: {
    flag: '--oidc-roles <mapping>',
    help: 'VALUE=ROLE, parted by commas (default: omloop-ROLE=ROLE)',
  },
  oidcAudience: {
    flag: '--oidc-audience <audience>',
    help: "accept the provider's bearer JWTs for this audience",
  },
  sessionLife: {
    flag: '--session-life <seconds>',
    help: 'how long a person stays signed in (default: 43200)',
  },
  rateLimit: { flag: '--rate-limit <n>', help: 'requests a second for each user (default: 2000)' },
  maxSockets: { flag: '--max-sockets <n>', help: 'open WebSockets for each user (default: 1000)' },
  requestTimeout: {
    flag: '--request-timeout <seconds>',
    help: 'the time that a request may take to arrive (default: 120)',
  },
} satisfies Record<string, OptionSpec>;

const CLUSTER_OPTIONS = {
  node: { flag: '--node <name>', help: "this node's name (default: its host name and port)" },
  advertise: {
    flag: '--advertise <url>',
    help: 'where other nodes reach this one (default: where it listens)',
  },
  site: { flag: '--site <name>', help: 'the site that this node is at (default: main)' },
  lease: { flag: '--lease <seconds>', help: 'how long a silent leader keeps its place (default: 2)' },
  networks: {
    flag: '--networks <names>',
    help: 'fleets that share no units, each served by a process of its own',
  },
  network: { flag: '--network <name>', help: 'only this network' },
  copies: {
    flag: '--copies <n>',
    help: 'how many nodes keep each network, its leader included (default: 2)',
  },
} satisfies Record<string, OptionSpec>;

export const ARCHIVE_OPTIONS = {
  archive: {
    flag: '--archive <place>',
    help: 'a folder for Parquet files, cassandra://… or off (default: beside the store)',
  },
  archiveEvery: { flag: '--archive-every <seconds>', help: 'the time between writes to it (default: 300)' },
  archiveDays: { flag: '--archive-days <n>', help: 'how many past days it keeps (default: all)' },
  reports: {
    flag: '--reports <dir>',
    help: 'report on each day once it is over, into the store and this folder',
  },
} satisfies Record<string, OptionSpec>;

export const SERVE_OPTIONS = {
  ...HOSTING_OPTIONS,
  ...ACCESS_OPTIONS,
  store: {
    flag: '--store <url>',
    help: 'postgres://…, oracle://… or sqlite:PATH, in place of the data folder',
  },
  clock: { flag: '--clock <events|wall>', help: 'what "now" follows (default: wall)' },
  ...ENGINE_OPTIONS,
  realtime: {
    flag: '--realtime <url>',
    help: 'a GTFS-Realtime feed to poll; may be repeated',
    repeats: true,
  },
  realtimeHeader: {
    flag: '--realtime-header <header>',
    help: '"Name: value", sent to every feed; may be repeated',
    repeats: true,
  },
  realtimeInterval: { flag: '--realtime-interval <seconds>', help: 'the time between polls (default: 15)' },
  realtimeTimeout: {
    flag: '--realtime-timeout <seconds>',
    help: 'the time that a poll may take (default: 20)',
  },
  ...KAFKA_OPTIONS,
  trainEncoding: {
    flag: '--train-encoding <json|msgpack|xml>',
    help: 'of train events with no content-type (default: json)',
  },
  materialEncoding: { flag: '--material-encoding <json|msgpack|xml>', help: 'the same for material events' },
  infoplusTopics: {
    flag: '--infoplus-topics <topics>',
    help: 'more topics to read, of InfoPlus XML, plain or gzip',
  },
  wait: { flag: '--wait <seconds>', help: 'how long an event waits for its trip or duty (default: 3600)' },
  retention: {
    flag: '--retention <seconds>',
    help: 'how long days, ids and history are kept (default: 172800)',
  },
  ...ARCHIVE_OPTIONS,
  ...CLUSTER_OPTIONS,
  hazelcast: {
    flag: '--hazelcast <members>',
    help: 'mirror the grid to these Hazelcast members, as host:port,host:port',
  },
  hazelcastCluster: { flag: '--hazelcast-cluster <name>', help: "their cluster's name (default: dev)" },
} satisfies Record<string, OptionSpec>;

/** `topicPrefix` is `topic-prefix` as a flag. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function variableName(key: string): string {
  return `OMLOOP_${flagName(key).replaceAll('-', '_').toUpperCase()}`;
}

/** The options of the commands that open a store themselves. */
export const STORE_OPTIONS = {
  data: SERVE_OPTIONS.data,
  store: SERVE_OPTIONS.store,
  networks: SERVE_OPTIONS.networks,
  network: SERVE_OPTIONS.network,
} satisfies Record<string, OptionSpec>;

/** The options of the commands that read a store and its archive. */
export const HISTORY_OPTIONS = { ...STORE_OPTIONS, archive: ARCHIVE_OPTIONS.archive } satisfies Record<
  string,
  OptionSpec
>;
