import { Engine, type Result } from '../../domain/engine.ts';
import { time } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Origin } from '../../domain/round.ts';
import { type Seconds, toSeconds, writtenOffset } from '../../domain/time.ts';
import { describeWait } from '../../domain/waiting.ts';
import { readEventFile } from '../../pipelines/event-files.ts';
import { type GtfsDay, openGtfs } from '../../pipelines/gtfs/plan.ts';
import { type Config, engineSettings, loadConfig } from '../config.ts';
import { ENGINE_OPTIONS } from '../options.ts';
import { loadRules } from '../rule-modules.ts';
import { formatReport } from './report.ts';
import { count, type Flags, Progress, totalBytes } from './terminal.ts';

export async function check(files: readonly string[], flags: Flags): Promise<void> {
  const config = await loadConfig(flags, ENGINE_OPTIONS);
  if (files.length === 0 && !config.plan)
    throw new Refusal('name a file of events, or a plan with --plan; see --help');
  const at = time.optional().safeParse(flags.at);
  if (at.error) throw new Refusal(`--at ${at.error.issues[0].message}`);

  const progress = new Progress();
  const plan = await readPlan(config, at.data, progress).finally(() => progress.clear());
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
  if (plan) checker.takePlan(plan);
  await checker.takeFiles(files);
  if (plan && engine.now === 0) engine.tick(plan.day.start);

  const { waiting } = engine.intake;
  for (const { origin, awaits } of waiting.values([...waiting.keys()].sort())) {
    progress.warn(origin, `still waiting: ${describeWait(awaits)}`);
  }
  progress.clear();
  const report = engine.report();
  process.exitCode =
    report.input.rejected + report.input.waiting > 0 ? 2 : Number(report.conflicts.length > 0);
  process.stdout.write(flags.json ? `${JSON.stringify(report)}\n` : formatReport(report));
}

interface Plan {
  readonly file: string;
  readonly date: string;
  readonly timeZone: string;
  readonly day: GtfsDay;
}

async function readPlan(
  config: Config,
  at: string | undefined,
  progress: Progress,
): Promise<Plan | undefined> {
  const { plan: file, routeTypes, date = at?.slice(0, 10) } = config;
  if (!file) {
    if (config.date) throw new Refusal('--date picks a day of a plan, so it needs --plan');
    return undefined;
  }
  const plan = await openGtfs(file, {
    routeTypes,
    onProgress: (done, total) => progress.show('Plan', done, total),
  });
  const period = `it runs from ${plan.firstDate} to ${plan.lastDate}`;
  if (!date) throw new Refusal(`say with --date which day of the plan to check; ${period}`);
  const day = await plan.day(date);
  if (day.faults.length === 0 && !day.events.some(({ type }) => type === 'trip.set')) {
    const which = routeTypes === 'all' ? 'trips' : `trips of route type ${routeTypes} (see --route-types)`;
    throw new Refusal(`${file} has no ${which} on ${date}; ${period}`);
  }
  return { file, date, timeZone: plan.timeZone, day };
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

  takePlan({ file, date, day }: Plan): void {
    this.#keys.set(date, day.keys);
    for (const fault of day.faults) this.#refuse({ file }, fault);
    this.#note(this.#engine.submit(day.events.map((event) => ({ event, origin: { file } }))));
  }

  /** Captures come last, oldest first, since they are matched to the plan and replace one another. */
  async takeFiles(files: readonly string[]): Promise<void> {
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
