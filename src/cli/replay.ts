import { date as dateSchema } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Period, SUBJECTS } from '../../domain/replay/types.ts';
import type { Settings } from '../../domain/settings.ts';
import type { Seconds } from '../../domain/time.ts';
import { type Config, engineSettings, loadConfig } from '../config.ts';
import { conflictsCsv } from '../conflicts-csv.ts';
import { compare } from '../replay/compare.ts';
import { Extent } from '../replay/extent.ts';
import { Moments, snapshotAt } from '../replay/moments.ts';
import type { Terms } from '../replay/replay.ts';
import { Sources } from '../replay/sources.ts';
import { routeTo } from '../replay/starts.ts';
import { Stories } from '../replay/story.ts';
import { verify } from '../replay/verify.ts';
import { loadRules } from '../rule-modules.ts';
import { formatReport } from './check-text.ts';
import { REPLAY_OPTIONS, REPLAY_SETTINGS } from './declare-replay.ts';
import { comparisonCsv, storyCsv } from './replay-csv.ts';
import { doubtsOf, formatComparison, formatStory, formatVerification } from './replay-text.ts';
import { type Flags, Progress } from './terminal.ts';

/** An answer, and how to print it. */
interface Answer {
  readonly json: Partial<Period> & { readonly deviates?: true; readonly unknownKinds?: readonly string[] };
  text(): string;
  csv?(): string;
  /** Conflicts, or differences. */
  readonly found: number;
}

export async function replay(flags: Flags): Promise<void> {
  const config = await loadConfig(flags, REPLAY_OPTIONS);
  const terms = await termsOf(flags, config);
  refuseMixes(flags, terms);
  const sources = await Sources.open(config);
  const progress = new Progress();
  const { json, text, csv, found } = await answer(flags, sources, terms, progress)
    .catch((error: Error) => {
      // An archive's failure is for the operator to act on, and needs no stack.
      throw error.constructor === Error ? new Refusal(error.message) : error;
    })
    .finally(() => {
      progress.clear();
      return sources.close();
    });
  process.stdout.write(flags.json ? `${JSON.stringify(json)}\n` : flags.csv && csv ? csv() : text());
  for (const doubt of doubtsOf(json)) progress.warn(undefined, doubt);
  process.exitCode = json.gaps?.some(({ stopped }) => !stopped) ? 2 : Number(found > 0);
}

/** Only flags change a setting. Variables and the file hold the service's own, which need not be those of that day. */
async function termsOf(flags: Flags, { ruleModule }: Config): Promise<Terms> {
  const keys = Object.keys(REPLAY_SETTINGS).filter((key) => flags[key] !== undefined);
  const parsed = await loadConfig({ ...flags, config: undefined }, REPLAY_SETTINGS, {});
  const given = Object.fromEntries(keys.map((key) => [key, parsed[key as keyof Config]])) as Config;
  const changed = Object.entries(engineSettings(given, undefined)).filter(([, value]) => value !== undefined);
  const rules = await loadRules({ ruleModule, rule: parsed.rule });
  return {
    rules,
    settings: keys.length > 0 ? (Object.fromEntries(changed) as Partial<Settings>) : undefined,
  };
}

function refuseMixes(flags: Flags, { settings }: Terms): void {
  const { error } = dateSchema.optional().safeParse(flags.date);
  if (error) throw new Refusal(`--date ${error.issues[0].message}`);
  if (flags.json && flags.csv) throw new Refusal('give either --json or --csv');
  const tasks = [...SUBJECTS, 'verify'].filter((name) => flags[name] !== undefined);
  if (tasks.length > 1) throw new Refusal(`give either --${tasks[0]} or --${tasks[1]}`);
  if (tasks.length > 0 && settings)
    throw new Refusal(`--${tasks[0]} is about the day as it was, and takes no settings`);
  if (flags.verify && flags.csv) throw new Refusal('--verify has no CSV');
  if (tasks.length > 0 || flags.at !== undefined) return;
  if (flags.date === undefined)
    throw new Refusal(
      'give --at, --unit, --trip, --conflict, --verify, or --date with other settings; see --help',
    );
  if (!settings && !flags.ruleModule)
    throw new Refusal('--date needs a setting to change, such as --tolerance 180, or else --at or --verify');
}

async function answer(flags: Flags, sources: Sources, terms: Terms, progress: Progress): Promise<Answer> {
  const extent = await Extent.of(sources);
  const of = SUBJECTS.find((subject) => flags[subject] !== undefined);
  if (of) {
    const question = { of, id: (flags[of] as string).trim(), at: flags.at, date: flags.date };
    const story = await new Stories(sources).tell(question, extent);
    return { json: story, text: () => formatStory(story, question), csv: () => storyCsv(story), found: 0 };
  }

  const at = flags.at === undefined ? undefined : extent.read(flags.at, flags.date);
  if (at !== undefined && !flags.verify) {
    const snapshot = snapshotAt(await new Moments(sources, terms).at(at, extent), at, extent);
    const { conflicts } = snapshot;
    const text = (): string => formatReport(snapshot);
    return { json: snapshot, text, csv: () => conflictsCsv(conflicts), found: conflicts.length };
  }

  const [from, to] = await periodOf(flags.date, at, sources, extent);
  const onProgress = (share: number): void => progress.show('Replay', Math.round(1000 * share), 1000);
  const run = { sources, extent, terms, from, to, onProgress };
  if (flags.verify) {
    const result = await verify(run);
    return { json: result, text: () => formatVerification(result), found: result.differences };
  }
  const result = await compare({ ...run, terms: { ...terms, settings: terms.settings ?? {} } });
  const found = result.differences.length;
  return { json: result, text: () => formatComparison(result), csv: () => comparisonCsv(result), found };
}

/** What `--at` would replay, or else a day, or else all. */
async function periodOf(
  date: string | undefined,
  at: Seconds | undefined,
  sources: Sources,
  extent: Extent,
): Promise<Seconds[]> {
  if (at === undefined) return date === undefined ? [0, extent.end] : extent.day(date);
  const route = at <= extent.end ? await routeTo(sources, at) : undefined;
  if (!route) throw await extent.outside(sources, at);
  return [route[0].time, at];
}
