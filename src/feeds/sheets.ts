import { stat } from 'node:fs/promises';
import type { Logger } from 'pino';
import { dayStart } from '../../pipelines/gtfs/calendar.ts';
import { realtimeKeys } from '../../pipelines/gtfs/keys.ts';
import type { GtfsDay, GtfsPlan } from '../../pipelines/gtfs/plan.ts';
import { standingChanges } from '../../pipelines/sheets/changes.ts';
import { Clocks } from '../../pipelines/sheets/moments.ts';
import { sheetFilesIn } from '../../pipelines/sheets/paths.ts';
import { openSheets, type Sheets } from '../../pipelines/sheets/plan.ts';
import { STAMP } from '../../pipelines/sheets/subjects.ts';
import type { Config } from '../config.ts';
import type { Loop } from '../loop/loop.ts';
import { PLAN_FEEDS } from './feed.ts';
import type { PlanFile } from './plan-file.ts';

/** Sheets are tried on this many of the days that were loaded last, before any of them applies. */
const TRIED_DAYS = 4;

/** Spreadsheets, alone or laid over a GTFS plan. Their trips and duties are loaded as the days of a plan are. */
export interface SheetsFile extends PlanFile {
  /** The day to begin with, where the clock does not tell. */
  readonly startDate: string | undefined;
  /** Applies the network, fleet and appointments, now and at each replacement. */
  attach(loop: Loop, log: Logger): Promise<void>;
}

export async function openSheetsFile(config: Config, file: PlanFile | undefined): Promise<SheetsFile> {
  const timeZone = config.timeZone ?? file?.timeZone;
  const clocks = new Clocks(timeZone ?? 'UTC');
  const dateAt = (time: number): string => clocks.write(time).slice(0, 10);
  const today = config.clock === 'wall' ? dateAt(Date.now() / 1000) : undefined;
  let days = [config.date ?? today ?? []].flat();
  let feed: GtfsPlan | undefined = file;
  let target: { loop: Loop; log: Logger } | undefined;

  async function open(): Promise<{ sheets: Sheets; plan: GtfsPlan }> {
    const sheets = await openSheets(config.sheets, { timeZone, feed: config.plan });
    const plan = planOf(sheets, feed, timeZone ?? 'UTC');
    for (const date of new Set(feed ? days : [...days, ...sheets.dates])) await plan.day(date);
    const day: GtfsPlan['day'] = (date) => {
      days = [...days.filter((other) => other !== date), date].slice(-TRIED_DAYS);
      return plan.day(date);
    };
    return { sheets, plan: { ...plan, day } };
  }

  async function apply(sheets: Sheets): Promise<void> {
    if (!target) return;
    const { loop, log } = target;
    for (const note of sheets.notes) log.warn({ note }, 'part of a sheet was left out');
    const startOf = (date: string): number => clocks.time({ clock: 0 }, date);
    const morning = loop.now === 0 ? 0 : Math.max(0, startOf(dateAt(loop.now)));
    const first = config.date ?? sheets.dates[0];
    const events = standingChanges(sheets.standing, loop.engine.railway.facts, {
      added: first ? Math.min(morning || Infinity, startOf(first)) : morning,
      changed: morning,
      horizon: loop.now - config.retention,
    });
    if (events.length > 0)
      await loop.submit({
        origin: { source: STAMP.source },
        events,
        receivedMilliseconds: performance.now(),
      });
  }

  let opened = await fingerprint(config.sheets);
  let lastSeen = opened;
  const { sheets, plan } = await open();
  return {
    ...plan,
    name: file ? PLAN_FEEDS.both : PLAN_FEEDS.sheets,
    startDate: config.date ?? (today ? undefined : sheets.dates[0]),
    attach(loop, log) {
      target = { loop, log };
      return apply(sheets);
    },
    async replacement() {
      const newFeed = await file?.replacement();
      feed = newFeed ?? feed;
      const before = lastSeen;
      lastSeen = await fingerprint(config.sheets);
      if (!newFeed && (lastSeen === opened || lastSeen !== before)) return undefined;
      opened = lastSeen;
      const next = await open();
      await apply(next.sheets).catch((error) => {
        // The store is down, and the sheets are not at fault: try them again.
        opened = '';
        throw error;
      });
      return next.plan;
    },
  };
}

function planOf(sheets: Sheets, feed: GtfsPlan | undefined, timeZone: string): GtfsPlan {
  const dates = sheets.daily ? [] : sheets.dates;
  return {
    timeZone,
    firstDate: feed?.firstDate ?? dates[0] ?? '1900-01-02',
    lastDate: feed?.lastDate ?? dates.at(-1) ?? '2999-12-30',
    async day(date) {
      const day = (await feed?.day(date)) ?? emptyDay(date, timeZone);
      return { ...day, events: sheets.day(date, day.events) };
    },
  };
}

function emptyDay(date: string, timeZone: string): GtfsDay {
  const start = dayStart(date, timeZone);
  const none = { headings: new Map(), otherTrips: new Set<string>(), otherRoutes: new Set<string>() };
  return { events: [], faults: [], start, keys: realtimeKeys(start, [], new Map(), new Set(), none) };
}

async function fingerprint(paths: readonly string[]): Promise<string> {
  const files = await sheetFilesIn(paths);
  const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return JSON.stringify(stats.map((each, index) => [files[index], each?.ino, each?.size, each?.mtimeMs]));
}
