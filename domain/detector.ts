import type { ConflictChange } from './conflict.ts';
import type { ConflictMaps, OpenConflict } from './conflict-maps.ts';
import type { Dirt } from './derived/dirt.ts';
import type { Run } from './derived/types.ts';
import { type Examined, idOf, Judge, type Pass } from './judge.ts';
import type { Railway } from './railway.ts';
import { type Lacks, lacksReader } from './rules/lacks.ts';
import { ABOUT, type About, type Finding, type Rule, type SubjectRule, type TripRule } from './rules/rule.ts';
import type { Words } from './rules/words.ts';
import { isOn } from './settings.ts';
import { type Seconds, writtenOffset } from './time.ts';

/** Runs the rules on what has changed. A trip's subject is its key, and any other is `ABOUT/KEY`. */
export class Detector {
  readonly #railway: Railway;
  readonly #maps: ConflictMaps;
  readonly #tripRules: readonly TripRule[];
  readonly #subjectRules: ReadonlyMap<string, readonly SubjectRule[]>;
  readonly #lacksOf: (run: Run) => Lacks;
  readonly #words: (offset: Seconds) => Words;
  readonly #judge: Judge;

  constructor(
    railway: Railway,
    maps: ConflictMaps,
    rules: readonly Rule[],
    words: (offset: Seconds) => Words,
  ) {
    const on = rules.filter(({ kind }) => isOn(railway.settings, kind));
    this.#railway = railway;
    this.#maps = maps;
    this.#tripRules = on.filter((rule): rule is TripRule => !rule.about);
    this.#subjectRules = new Map(
      ABOUT.map((about) => [about, on.filter((rule): rule is SubjectRule => rule.about === about)]),
    );
    this.#lacksOf = lacksReader(on, railway);
    this.#words = words;
    this.#judge = new Judge(railway, maps, words);
  }

  /** Runs an open conflict's rule again. Undefined if the rule is gone, or now throws. */
  findingOf({ subject, conflict }: OpenConflict): Finding | undefined {
    const { findings } = this.#examine(subject, false);
    // Findings about several hops can share a key, and their messages tell them apart.
    const same = findings.flatMap(({ kind, finding }) =>
      idOf(kind, finding) === conflict.id ? finding : [],
    );
    const words = this.#words(writtenOffset(conflict.dueAt));
    return same.find((finding) => finding.explain.en(words) === conflict.message) ?? same.at(-1);
  }

  detect(dirt: Dirt, now: Seconds, strict: boolean): ConflictChange[] {
    const { verdicts, lacks } = this.#maps;
    const pass: Pass = { now, changes: [] };
    for (const rotation of dirt.sighted.take())
      dirt.timedChecks.addAll(verdicts.hash('watches').keys(rotation));
    for (const key of dirt.timedChecks.take()) {
      if (!dirt.checks.has(key)) this.#judge.judge(key, this.#examineTrip(key, strict, false), pass);
    }
    for (const key of dirt.checks.take()) {
      const run = this.#railway.runs.get(key);
      lacks.set(key, run && this.#lacksOf(run));
      this.#judge.judge(key, this.#examineTrip(key, strict, true), pass);
    }
    for (const key of dirt.standingClashes.take())
      if (this.#maps.open.hash('subject').keys(`clash/${key}`).size > 0) dirt.subjects.clash.add(key);
    for (const about of ABOUT) {
      if (!dirt.subjects[about].any || this.#subjectRules.get(about)?.length === 0) continue;
      for (const key of dirt.subjects[about].take())
        this.#judge.judge(`${about}/${key}`, this.#examineSubject(about, key, strict), pass);
    }
    if (this.nextReview() <= now) this.#review(verdicts.sorted('reviewAt').keys(undefined, now), pass);
    return pass.changes;
  }

  /** For a clock that was set back, and for stored conflicts whose subject or rule is gone. */
  reviewAll(now: Seconds): ConflictChange[] {
    const pass: Pass = { now, changes: [] };
    const { open, verdicts } = this.#maps;
    this.#review([...new Set([...open.hash('subject').items(), ...verdicts.keys()])] as string[], pass);
    return pass.changes;
  }

  /** When time alone will next change a conflict. */
  nextReview(): Seconds {
    return (this.#maps.verdicts.sorted('reviewAt').lowest() as Seconds | undefined) ?? Infinity;
  }

  #review(subjects: readonly string[], pass: Pass): void {
    for (const subject of subjects) this.#judge.judge(subject, this.#examine(subject, false), pass);
  }

  #examine(subject: string, strict: boolean): Examined {
    const about = subject.slice(0, subject.indexOf('/'));
    if (!this.#subjectRules.has(about)) return this.#examineTrip(subject, strict, true);
    return this.#examineSubject(about as About, subject.slice(about.length + 1), strict);
  }

  #examineTrip(key: string, strict: boolean, runChanged: boolean): Examined {
    const railway = this.#railway;
    const run = railway.runs.get(key);
    const forecast = railway.forecasts.get(key);
    const examined: Examined = { findings: [], failures: [], trip: run?.trip };
    if (!run || !forecast) return examined;
    const holding = this.#maps.verdicts.get(key)?.kinds;
    for (const rule of this.#tripRules) {
      if (runChanged || rule.timed || holding?.includes(rule.kind))
        examine(examined, rule, strict, () => rule.check(run, forecast, railway));
    }
    return examined;
  }

  #examineSubject(about: About, key: string, strict: boolean): Examined {
    const examined: Examined = { findings: [], failures: [], trip: undefined };
    for (const rule of this.#subjectRules.get(about) ?? [])
      examine(examined, rule, strict, () => rule.check(key, this.#railway));
    return examined;
  }
}

/** Only a strict examination lets a rule's error through. */
function examine(
  examined: Examined,
  { kind, fallible }: Rule,
  strict: boolean,
  check: () => readonly Finding[],
): void {
  try {
    for (const finding of check()) examined.findings.push({ kind, finding });
  } catch (error) {
    if (strict && !fallible)
      throw new Error(`the rule ${kind} failed: ${(error as Error).message}`, { cause: error });
    examined.failures.push(`${kind}\n${(error as Error).message}`);
  }
}
