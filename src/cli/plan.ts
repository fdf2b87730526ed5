import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Seconds, toIso } from '../../domain/time.ts';
import { dayStart } from '../../pipelines/gtfs/calendar.ts';
import type { GtfsDay } from '../../pipelines/gtfs/plan.ts';
import type { Config } from '../config.ts';
import type { Progress } from './terminal.ts';

export interface FeedDay {
  readonly file: string;
  readonly date: string;
  readonly timeZone: string;
  readonly day: GtfsDay;
}

/** The day of `--plan`, if there is one. */
export async function readFeedDay(
  config: Config,
  date: string | undefined,
  progress: Progress,
): Promise<FeedDay | undefined> {
  const { plan: file, routeTypes } = config;
  if (!file) return undefined;
  const { openGtfs, readGtfsDay } = await import('../../pipelines/gtfs/plan.ts');
  const period = async (): Promise<string> => {
    const { firstDate, lastDate } = await openGtfs(file);
    return `it runs from ${firstDate} to ${lastDate}`;
  };
  if (!date) throw new Refusal(`say with --date which day of the plan to check; ${await period()}`);
  const day = await readGtfsDay(file, date, {
    routeTypes,
    onProgress: (done, total) => progress.show('Plan', done, total),
  });
  if (!day.events.some(({ type }) => type === 'trip.set')) {
    const runs = await period();
    const which = routeTypes === 'all' ? 'trips' : `trips of route type ${routeTypes} (see --route-types)`;
    if (day.faults.length === 0) throw new Refusal(`${file} has no ${which} on ${date}; ${runs}`);
  }
  return { file, date, timeZone: day.timeZone, day };
}

export interface SheetPlan {
  /** With those of the feed's day. */
  readonly events: Event[];
  /** Of its first day. */
  readonly start?: Seconds;
}

/** Sheets may refer to the feed's day, and to the plan in `others`, which are files of events. */
export async function readSheetPlan(
  sheetFiles: readonly string[],
  others: readonly string[],
  config: Config,
  feed: FeedDay | undefined,
  progress: Progress,
): Promise<SheetPlan> {
  const { openSheets } = await import('../../pipelines/sheets/plan.ts');
  const { readEventFile } = await import('../../pipelines/event-files.ts');
  const known: Event[] = [];
  for (const file of others.filter((name) => name !== '-' && !name.startsWith('/dev/')))
    for await (const { arrivals } of readEventFile(file))
      known.push(...arrivals.map(({ event }) => event).filter(isPlanEvent));

  const timeZone = config.timeZone ?? feed?.timeZone;
  const sheets = await openSheets(sheetFiles, { timeZone, feed: feed?.file, known });
  for (const note of sheets.notes) progress.warn(undefined, note);
  const chosen = feed?.date ?? config.date;
  const tripDates = known.flatMap((event) => (event.type === 'trip.set' ? event.date : []));
  const dates = chosen ? [chosen] : [...new Set([...sheets.dates, ...tripDates])].sort();
  if (sheets.daily && dates.length === 0)
    throw new Refusal('the trips or duties have no date; say with --date which day to take');
  if (chosen && !sheets.daily && sheets.dates.length > 0 && !sheets.dates.includes(chosen))
    throw new Refusal(
      `the sheets have no trips or duties on ${chosen}; they run from ${sheets.dates[0]} to ${sheets.dates.at(-1)}`,
    );
  return {
    events: [...sheets.standing, ...dates.flatMap((date) => sheets.day(date, feed?.day.events))],
    start: dates.length > 0 ? dayStart(dates[0], timeZone ?? 'UTC') : undefined,
  };
}

/** What a service that has the feed needs to hear of the sheets, as known from the start of their first day. */
export async function sheetsToSend(
  sheetFiles: readonly string[],
  others: readonly string[],
  config: Config,
  progress: Progress,
): Promise<Event[]> {
  const feed = await readFeedDay(config, config.date, progress);
  const now = Math.floor(Date.now() / 1000);
  const { events, start = now } = await readSheetPlan(sheetFiles, others, config, feed, progress);
  const unchanged = new Set(feed?.day.events);
  const removal = (event: Event): Event | [] => {
    const { at } = event;
    if (event.type === 'duty.set') return { type: 'duty.removed', at, duty: event.duty, date: event.date };
    return event.type === 'trip.set' ? { type: 'trip.removed', at, trip: event.trip, date: event.date } : [];
  };
  const kept = new Set(events.flatMap(removal).map((event) => JSON.stringify(event)));
  const gone = [...unchanged].flatMap(removal).filter((event) => !kept.has(JSON.stringify(event)));
  const stamp = { at: toIso(Math.min(start, now)), source: 'sent-sheets' };
  return [...gone, ...events.filter((event) => !unchanged.has(event))].map((event) => ({
    ...event,
    ...stamp,
  }));
}
