#!/usr/bin/env node
import { CommanderError, program } from 'commander';
import { keepHeapSmall } from '../heap.ts';
import {
  ACCESS_OPTIONS,
  ENGINE_OPTIONS,
  HOSTING_OPTIONS,
  KAFKA_OPTIONS,
  PLAN_OPTIONS,
  SERVE_OPTIONS,
  STORE_OPTIONS,
} from '../options.ts';
import { VERSION } from '../version.ts';
import { CONFIG, command } from './declare.ts';
import { declarePipeline } from './declare-pipeline.ts';
import { declareReplay } from './declare-replay.ts';
import { declareReport } from './declare-report.ts';

const URL_OPTION = {
  flag: '--url <url>',
  help: "the service's address (default: OMLOOP_URL, or http://127.0.0.1:8080)",
};
const SIMULATION = {
  scale: { flag: '--scale <n>', help: 'copies of the national network, or a share such as 0.1 (default: 1)' },
  seed: { flag: '--seed <n>', help: 'the same seed gives the same day (default: 1)' },
};

program
  .name('omloop')
  .description('Finds the conflicts that delays, defects and blockages cause in the plan for rolling stock.')
  .version(VERSION)
  .showHelpAfterError('Add --help to see what is possible.')
  // The value of a misspelt option, or a stray argument, may be a secret.
  .configureOutput({
    outputError: (text, write) =>
      write(text.replace(/(unknown option '[^=]*)=.*'/s, "$1'").replace(/(but got \d+): .*/s, '$1.\n')),
  })
  .hook('preAction', (_, command) =>
    ['serve', 'demo'].includes(command.name()) ? keepHeapSmall() : undefined,
  )
  .exitOverride();

command(
  'check [files...]',
  'print the open conflicts in a plan and files of events',
  {
    at: { flag: '--at <time>', help: 'take this as now (default: the newest event)' },
    json: { flag: '--json', help: 'print one JSON object' },
    csv: { flag: '--csv', help: 'print the conflicts as CSV, for a spreadsheet' },
    ...ENGINE_OPTIONS,
    ...CONFIG,
  },
  `A file holds JSON Lines or a GTFS-Realtime capture; - is standard input. Nothing is stored.
Exit code: 0 no conflicts, 1 conflicts, 2 input was unreadable, rejected, or still waits.

Examples:
  omloop check day.jsonl
  omloop check --plan gtfs.zip --date 2027-01-04 fleet.xlsx duties.csv
  omloop check --plan gtfs.zip --date 2027-01-04 trip-updates.pb
  omloop simulate --until 08:30 | omloop check -`,
).action(async (files, flags) => (await import('./check.ts')).check(files, flags));

command(
  'serve',
  'run the service',
  { ...SERVE_OPTIONS, ...CONFIG },
  `Each option is also a variable, such as OMLOOP_TOPIC_PREFIX, and a key of the file, such as topicPrefix.

Examples:
  omloop serve --kafka localhost:9092
  omloop serve --plan gtfs.zip --realtime https://example.org/trip-updates.pb`,
).action(async (flags) => (await import('./serve.ts')).serve(flags));

command(
  'demo',
  'run the service on a simulated Dutch day, with a fallen tree and a storm',
  {
    ...HOSTING_OPTIONS,
    data: { flag: '--data <dir>', help: 'keep the store here (default: a temporary folder)' },
    logLevel: { flag: '--log-level <level>', help: 'debug, info, warn (default), error or silent' },
    speed: { flag: '--speed <n>', help: 'simulated seconds in a real one (default: 20)' },
    ...SIMULATION,
    ...ACCESS_OPTIONS,
    ...KAFKA_OPTIONS,
  },
  'It needs no Kafka and no database. With --kafka it also publishes its conflicts there.',
).action(async (flags) => (await import('./demo.ts')).demo(flags));

command(
  'simulate',
  "write a simulated day's events as JSON Lines",
  {
    ...SIMULATION,
    date: { flag: '--date <date>', help: 'the first service day (default: 2027-01-04)' },
    days: { flag: '--days <n>', help: 'how many days (default: 1)' },
    until: { flag: '--until <time>', help: 'stop at this time of the first day, such as 08:30' },
    speed: { flag: '--speed <n>', help: 'from 07:36 on, write this many simulated seconds in a real one' },
    bookmark: { flag: '--bookmark <file>', help: 'with --speed: go on where the last run stopped' },
  },
  `Example:
  omloop simulate --seed 7 > day.jsonl`,
).action(async (flags) => (await import('./simulate.ts')).writeSimulation(flags));

command(
  'send <files...>',
  'send files of events to a service',
  {
    url: { flag: '--url <url>', help: "the service's address" },
    ...KAFKA_OPTIONS,
    ...PLAN_OPTIONS,
    encoding: { flag: '--encoding <json|msgpack>', help: 'of the Kafka records (default: json)' },
  },
  `A file holds JSON Lines; - is standard input. Exit code: 0 all was sent, 2 not all.

Examples:
  omloop send --kafka localhost:9092 day.jsonl
  omloop send --url http://127.0.0.1:8080 day.jsonl
  omloop send --url http://127.0.0.1:8080 --time-zone Europe/Amsterdam fleet.xlsx`,
).action(async (files, flags) => (await import('./send.ts')).send(files, flags));

command(
  'query <map> [where]',
  'ask a running service for the entries of a map',
  {
    url: URL_OPTION,
    limit: { flag: '--limit <n>', help: 'the most entries to show (default: 10000)' },
    explain: { flag: '--explain', help: 'name the index that is used' },
    json: { flag: '--json', help: 'print one JSON object' },
  },
  `Maps: units, unitTypes, stations, sections, trips, duties, crewDuties, maintenance, defects, blockages,
positions, conflicts, closedConflicts, waiting.

Examples:
  omloop query units "unitType = 'ICM4' AND carriages > 3"
  omloop query trips "station = 'UT' AND line LIKE '30%'" --explain`,
).action(async (map, where, flags) => (await import('./query.ts')).query(map, where, flags));

command(
  'status',
  "show a running service's networks, nodes, roles and lag",
  { url: URL_OPTION, json: { flag: '--json', help: 'print one JSON object' } },
  'Exit code: 0 all is well, 1 something is not ready, stale or failing, 2 no answer.',
).action(async (flags) => (await import('./status.ts')).status(flags));

command(
  'dead-letters',
  'list the input that a running service rejected, or send it again',
  {
    url: URL_OPTION,
    after: { flag: '--after <seq>', help: 'list those after this number (default: the last 100)' },
    limit: { flag: '--limit <n>', help: 'the most to list (default: 100)' },
    resend: { flag: '--resend <seq>', help: 'send this one again; may be repeated', repeats: true },
    json: { flag: '--json', help: 'print one JSON object, with the original bytes' },
  },
  `Examples:
  omloop dead-letters
  omloop dead-letters --resend 12 --resend 13`,
).action(async (flags) => (await import('./dead-letters.ts')).deadLetters(flags));

command(
  'token <name>',
  'make a secret for a program or a person, and its entry for the service',
  {
    role: { flag: '--role <role>', help: 'viewer, controller or administrator' },
    json: { flag: '--json', help: 'print one JSON object' },
  },
  `The commands that ask a service send the secret in OMLOOP_TOKEN.

Example:
  omloop token planning --role administrator`,
).action(async (name, flags) => (await import('./token.ts')).token(name, flags));

const STORE = { ...STORE_OPTIONS, ...CONFIG };

command(
  'backup <file>',
  'copy a store to a file, also while its service runs',
  STORE,
  `Example:
  omloop backup monday.omloop --data omloop-data`,
).action(async (file, flags) => (await import('./backup.ts')).backup(file, flags));

command(
  'restore <file>',
  'fill an empty store, of any kind, from a backup',
  STORE,
  `Example:
  omloop restore monday.omloop --store postgres://omloop@localhost/omloop`,
).action(async (file, flags) => (await import('./backup.ts')).restore(file, flags));

command(
  'promote <site>',
  'let a second site lead, once its database has been promoted and the first site is stopped',
  STORE,
  `Example:
  omloop promote south --store postgres://omloop@db.south.example.org/omloop`,
).action(async (site, flags) => (await import('./backup.ts')).promoteSite(site, flags));

declareReport();
declareReplay();
declarePipeline();

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? undefined : 2),
);

try {
  await program.parseAsync();
} catch (error) {
  const { name, message, stack } = error as Error;
  const expected = ['Refusal', 'StoreError'].includes(name);
  if (!(error instanceof CommanderError)) process.stderr.write(`omloop: ${expected ? message : stack}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
