/** How an option's text is read: as it is, as one of several, or as a switch. */
export interface OptionSpec {
  readonly flag: string;
  readonly help: string;
  readonly repeats?: boolean;
}

/** The options of both `check` and `serve`. */
export const ENGINE_OPTIONS = {
  plan: { flag: '--plan <gtfs>', help: 'a GTFS timetable, as a zip or a folder' },
  date: { flag: '--date <date>', help: 'the service day to take from the plan, such as 2027-01-04' },
  routeTypes: { flag: '--route-types <types>', help: 'rail (default), all, or GTFS route types such as 1,2' },
  timeZone: {
    flag: '--time-zone <zone>',
    help: "show times in this zone (default: the plan's, else as written)",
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
  host: { flag: '--host <address>', help: 'the loopback address to listen on (default: 127.0.0.1)' },
  port: { flag: '--port <n>', help: 'the port to listen on, or 0 for any free one (default: 8080)' },
  logLevel: { flag: '--log-level <level>', help: 'debug, info (default), warn, error or silent' },
} satisfies Record<string, OptionSpec>;

export const SERVE_OPTIONS = {
  ...HOSTING_OPTIONS,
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
    flag: '--train-encoding <json|msgpack>',
    help: 'of train events with no content-type (default: json)',
  },
  materialEncoding: { flag: '--material-encoding <json|msgpack>', help: 'the same for material events' },
  wait: { flag: '--wait <seconds>', help: 'how long an event waits for its trip or duty (default: 3600)' },
  retention: {
    flag: '--retention <seconds>',
    help: 'how long days, ids and history are kept (default: 172800)',
  },
} satisfies Record<string, OptionSpec>;

/** `topicPrefix` is `topic-prefix` as a flag. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function variableName(key: string): string {
  return `OMLOOP_${flagName(key).replaceAll('-', '_').toUpperCase()}`;
}
