import { Engine, type Result } from '../../domain/engine.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { time } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Origin } from '../../domain/round.ts';
import { type Seconds, toSeconds, writtenOffset } from '../../domain/time.ts';
import { describeWait } from '../../domain/waiting.ts';
import type { GtfsDay } from '../../pipelines/gtfs/plan.ts';
import { isSheetFile } from '../../pipelines/sheets/paths.ts';
import { engineSettings, loadConfig, refuseDateWithoutPlan } from '../config.ts';
import { ENGINE_OPTIONS } from '../options.ts';
import { loadRules } from '../rule-modules.ts';
import { formatReport } from './check-text.ts';
import { type FeedDay, readFeedDay, readSheetPlan } from './plan.ts';
import { count, type Flags, Progress, totalBytes } from './terminal.ts';

export async function check(names: readonly string[], flags: Flags): Promise<void> {
  const config = await loadConfig(flags, ENGINE_OPTIONS);
  const sheetFiles = [...config.sheets, ...names.filter(isSheetFile)];
  const files = names.filter((name) => !isSheetFile(name));
  if (files.length + sheetFiles.length === 0 && config.plan === undefined)
    throw new Refusal('name a file of events, a spreadsheet, or a plan with --plan; see --help');
  refuseDateWithoutPlan(config, sheetFiles);
  if (flags.json && flags.csv) throw new Refusal('give either --json or --csv');
  const at = time.optional().safeParse(flags.at);
  if (at.error) throw new Refusal(`--at ${at.error.issues[0].message}`);

  const progress = new Progress();
  const plan = await readFeedDay(config, config.date ?? at.data?.slice(0, 10), progress).finally(() =>
    progress.clear(),
  );
  const sheets =
    sheetFiles.length > 0 ? await readSheetPlan(sheetFiles, files, config, plan, progress) : undefined;
  const engine = new Engine(
    {
      ...engineSettings(config, plan?.timeZone),
      clock: at.data ? 'fixed' : 'events',
      maxWaiting: Infinity,
    },
    await loadRules(config),
  );
  if (at.data) engine.tick(toSeconds(at.data), writtenOffset(at.data));
  const checker = new Checker(engine, progress);
  checker.takePlan(plan, sheets?.events ?? plan?.day.events ?? []);
  if (files.length > 0) await checker.takeFiles(files);
  const start = plan?.day.start ?? sheets?.start;
  if (start !== undefined && engine.now === 0) engine.tick(start);

  const { waiting } = engine.intake;
  for (const { origin, awaits } of waiting.values([...waiting.keys()].sort())) {
    progress.warn(origin, `still waiting: ${describeWait(awaits)}`);
  }
  progress.clear();
  const report = engine.report();
  process.exitCode =
    report.input.rejected + report.input.waiting > 0 ? 2 : Number(report.conflicts.length > 0);
  if (flags.csv) process.stdout.write((await import('../conflicts-csv.ts')).conflictsCsv(report.conflicts));
  else process.stdout.write(flags.json ? `${JSON.stringify(report)}\n` : formatReport(report));
}

/** Feeds an engine from files, and names on standard error all that it does not take. */
class Checker {
  readonly #engine: Engine;
  readonly #progress: Progress;
  readonly #keys = new Map<string, GtfsDay['keys']>();

  constructor(engine: Engine, progress: Progress) {
    this.#engine = engine;
    this.#progress = progress;
  }

  takePlan(feed: FeedDay | undefined, events: readonly Event[]): void {
    const origin = { file: feed?.file ?? 'the sheets' };
    if (feed) this.#keys.set(feed.date, feed.day.keys);
    for (const fault of feed?.day.faults ?? []) this.#refuse(origin, fault);
    // A station that comes together with its trips has all their junctions marked once more.
    const stations = Math.max(0, feed ? events.findIndex(({ type }) => type !== 'station.set') : 0);
    for (const part of [events.slice(0, stations), events.slice(stations)])
      if (part.length > 0) this.#note(this.#engine.submit(part.map((event) => ({ event, origin }))));
  }

  /** Captures come last, oldest first, since they are matched to the plan and replace one another. */
  async takeFiles(files: readonly string[]): Promise<void> {
    const { readEventFile } = await import('../../pipelines/event-files.ts');
    const total = await totalBytes(files);
    const captures: [file: string, bytes: Uint8Array][] = [];
    let bytes = 0;
    let events = 0;
    for (const file of files) {
      for await (const part of readEventFile(file)) {
        for (const { origin, reason } of part.faults) this.#refuse(origin, reason);
        if (part.capture) captures.push([file, part.capture]);
        this.#note(this.#engine.submit(part.arrivals, Infinity));
        bytes += part.bytes;
        events += part.arrivals.length;
        this.#progress.show('Events', total ? bytes : events, total);
      }
    }
    if (captures.length > 0) await this.#takeCaptures(captures);
  }

  async #takeCaptures(captures: readonly [string, Uint8Array][]): Promise<void> {
    const { decodeFeed, readFeed } = await import('../../pipelines/gtfs-realtime/index.ts');
    const feeds = captures.flatMap(([file, bytes]) => {
      try {
        return { file, feed: decodeFeed(bytes) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#refuse({ file }, error.message);
        return [];
      }
    });
    const stamp = ({ feed }: (typeof feeds)[number]): Seconds => feed.timestamp ?? Infinity;
    for (const { file, feed } of feeds.sort((a, b) => stamp(a) - stamp(b))) {
      const { timetable, now } = this.#engine;
      const context = { source: 'gtfs-realtime', timetable, keys: this.#keys, receivedAt: now };
      const { events, matched, unmatched, faults } = readFeed(feed, context);
      for (const fault of faults) this.#refuse({ file }, fault);
      if (unmatched.length > 0) {
        const some = `${unmatched.slice(0, 3).join('; ')}${unmatched.length > 3 ? '; …' : ''}`;
        const note = `${count(matched, 'update')} matched the plan, and ${unmatched.length} did not: ${some}`;
        if (matched === 0) this.#refuse({ file }, note);
        else this.#progress.warn({ file }, note);
      }
      this.#note(
        this.#engine.submit(
          events.map((event) => ({ event, origin: { file } })),
          Infinity,
        ),
      );
    }
  }

  #refuse(origin: Origin, reason: string): void {
    this.#engine.countRejected(1);
    this.#progress.warn(origin, reason);
  }

  #note({ outcomes }: Result): void {
    for (const { arrival, status, reason } of outcomes) {
      if (status === 'rejected') this.#progress.warn(arrival.origin, reason ?? '');
    }
  }
}
