import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Papa from 'papaparse';
import { toSeconds } from '../../domain/time.ts';
import { writeClock } from '../../pipelines/gtfs/row.ts';
import { sample } from '../../test/samples.ts';
import { workbook } from '../../test/sheets/workbook.ts';
import { runOmloop } from '../command.ts';
import { BELGIUM, eventsOf, hasSamples, type Inputs, type SimulatedDay } from './inputs.ts';
import { counted, type Line } from './lines.ts';

const MIDNIGHT = toSeconds('2027-01-04T00:00:00+01:00');

const FEEDS = [
  ['PATH', 'path-2025', '2025-12-19'],
  ['Los Angeles', 'la-metro-rail-2024', '2024-01-12'],
  ['France', 'sncf-ter-2019', '2019-09-13'],
];

/** The command line, with each reader behind `check`. */
export async function* commands({ folder, small, national }: Inputs): AsyncGenerator<Line> {
  yield { work: '`--help`', input: '', seconds: (await runOmloop(['--help'], 0)).seconds };
  for (const day of [small, national]) {
    yield await check('a whole day as JSON Lines', day.name, [day.files.plan, day.files.live]);
    const tabs = sheetsOf(day);
    const zone = ['--time-zone', 'Europe/Amsterdam', '--date', '2027-01-04'];
    const path = (name: string): string => join(folder, `${day.name}-${name}`);
    for (const [name, rows] of Object.entries(tabs)) await writeFile(path(`${name}.csv`), Papa.unparse(rows));
    await writeFile(path('plan.xlsx'), workbook(tabs));
    const input = `${day.name}, ${counted(tabs.timetable.length + tabs.duties.length, 'rows')}`;
    yield await check('CSV', input, [...zone, path('timetable.csv'), path('duties.csv')]);
    yield await check('xlsx', input, [...zone, path('plan.xlsx')]);
  }
  if (!hasSamples()) return;

  for (const [name, feed, date] of FEEDS)
    yield await check('GTFS', name, ['--plan', sample('gtfs', feed, 'gtfs.zip'), '--date', date]);
  yield await check('GTFS and GTFS-Realtime', 'Belgium', [...BELGIUM.plan, BELGIUM.capture]);

  const boards = sample('infoplus', 'gotrain');
  const names = (await readdir(boards)).filter((name) => name.startsWith('departure'));
  const messages = await Promise.all(names.map((name) => readFile(join(boards, name), 'utf8')));
  for (const copies of [1, 200]) {
    const file = join(folder, 'infoplus.xml');
    await writeFile(file, messages.join('\n').repeat(copies));
    const { seconds, output } = await runOmloop(['check', '--json', file], 2);
    const { applied, waiting, rejected } = JSON.parse(output).input;
    // With no plan, a board's trip is unknown, and its events wait.
    if (applied + waiting + rejected === 0) throw new Error('no InfoPlus message was read');
    yield { work: '`check`: InfoPlus', input: counted(names.length * copies, 'messages'), seconds };
  }
}

async function check(what: string, name: string, args: readonly string[]): Promise<Line> {
  const { seconds, output } = await runOmloop(['check', '--json', ...args]);
  const { applied } = JSON.parse(output).input;
  return { work: `\`check\`: ${what}`, input: `${name}, ${counted(applied, 'events')}`, seconds };
}

/** The day's trips and duties, as a planner would keep them. */
function sheetsOf({ plan }: SimulatedDay): Record<'timetable' | 'duties', string[][]> {
  const timetable = [['Trip', 'Station', 'Arrival', 'Departure', 'Platform']];
  const duties = [['Duty', 'Unit', 'Trip']];
  const clock = (time?: string | null): string => (time ? writeClock(toSeconds(time) - MIDNIGHT) : '');
  for (const event of eventsOf(plan)) {
    if (event.type === 'trip.set')
      for (const { station, arrival, departure, platform } of event.calls)
        timetable.push([event.trip, station, clock(arrival), clock(departure), platform ?? '']);
    if (event.type === 'duty.set')
      for (const { trip } of event.legs) duties.push([event.duty, event.unit ?? '', trip]);
  }
  return { timetable, duties };
}
