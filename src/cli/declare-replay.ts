import { ENGINE_OPTIONS, HISTORY_OPTIONS } from '../options.ts';
import { CONFIG, command } from './declare.ts';

const { plan, date, routeTypes, timeZone, sheets, ruleModule, ...settings } = ENGINE_OPTIONS;

/** The settings that a replay can change. The plan and the zone are as they were recorded. */
export const REPLAY_SETTINGS = Object.fromEntries(
  Object.entries(settings).map(([key, spec]) => [
    key,
    { ...spec, help: spec.help.replace(/ \(default.*/, '') },
  ]),
);

export const REPLAY_OPTIONS = { ...HISTORY_OPTIONS, ruleModule };

export function declareReplay(): void {
  command(
    'replay',
    'show a past minute or a history, or run a day again under other settings',
    {
      at: { flag: '--at <time>', help: 'print the conflicts that were open then, such as 08:30' },
      date: { flag: '--date <date>', help: 'the day, such as 2027-01-04' },
      unit: { flag: '--unit <id>', help: "print a unit's history" },
      trip: { flag: '--trip <id>', help: "print a trip's history" },
      conflict: { flag: '--conflict <id>', help: "print a conflict's history" },
      verify: {
        flag: '--verify',
        help: 'say whether a replay gives exactly the changes that were published',
      },
      json: { flag: '--json', help: 'print one JSON object' },
      csv: { flag: '--csv', help: 'print CSV, for a spreadsheet' },
      ...REPLAY_OPTIONS,
      ...REPLAY_SETTINGS,
      ...CONFIG,
    },
    `It reads the store and its archive, also while the service runs. Settings that are not given are as recorded.
Exit code: 0 nothing to report, 1 conflicts or differences, 2 not all of that time is recorded, or an error.

Examples:
  omloop replay --at "2027-01-04 08:30"
  omloop replay --unit 2515 --date 2027-01-04
  omloop replay --date 2027-01-04 --tolerance 180 --rule too-few-seats=off
  omloop replay --date 2027-01-04 --verify`,
  ).action(async (flags) => (await import('./replay.ts')).replay(flags));
}
