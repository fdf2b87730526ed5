import type { ConflictMaps, OpenConflict } from './conflict-maps.ts';
import type { Dirt } from './derived/dirt.ts';
import type { Dirty } from './derived/dirty.ts';
import { lookAhead, lookedAheadTo, mayFallSilent } from './derived/quiet-units.ts';
import type { Run } from './derived/types.ts';
import type { Fix } from './facts/types.ts';
import { type Examined, idOf, Judge, type Pass } from './judge.ts';
import type { Railway } from './railway.ts';
import { type Lacks, lacksReader } from './rules/lacks.ts';
import { ABOUT, type About, type Finding, type Rule, type SubjectRule, type TripRule } from './rules/rule.ts';
import type { Words } from './rules/words.ts';
import { isOn } from './settings.ts';
import { type Seconds, writtenOffset } from './time.ts';

type Subjects = readonly { about: About; rules: readonly SubjectRule[]; dirty: Dirty }[];

/** Runs the rules on what has changed. A trip's subject is its key, and any other is `ABOUT/KEY`. */
export class Detector {
  readonly #railway: Railway;
  readonly #maps: ConflictMaps;
  readonly #tripRules: readonly TripRule[];
  readonly #timedRules: readonly TripRule[];
  readonly #inboundRules: readonly TripRule[];
  readonly #watchesFixes: boolean;
  #subjects: { readonly dirt: Dirt; readonly list: Subjects } | undefined;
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
    this.#timedRules = this.#tripRules.filter(({ timed }) => timed);
    this.#inboundRules = this.#tripRules.filter(({ readsInbound }) => readsInbound);
    this.#watchesFixes = on.some(({ about }) => about === 'fix');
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

  detect(dirt: Dirt, pass: Pass, strict: boolean): void {
    const { verdicts, lacks, open } = this.#maps;
    const { now } = pass;
    const watched = verdicts.hash('watches');
    for (const rotation of dirt.sighted.take())
      if (watched.has(rotation)) dirt.timedChecks.addAll(watched.keys(rotation));
    const inbound = dirt.inbound.take();
    if (inbound.length > 0 && this.#inboundRules.some((rule) => rule.readsInbound?.(this.#railway)))
      dirt.timedChecks.addAll(inbound);
    for (const key of dirt.timedChecks.take()) if (!dirt.checks.has(key)) this.#checkTimed(key, strict, pass);
    for (const key of dirt.checks.take()) {
      const run = this.#railway.runs.get(key);
      lacks.set(key, run && this.#lacksOf(run));
      this.#judge.judge(key, this.#examineTrip(key, strict, this.#tripRules), pass);
    }

    for (const key of dirt.standingClashes.take())
      if (this.#railway.clashes.get(key) && open.hash('subject').has(`clash/${key}`))
        dirt.subjects.clash.add(key);
    const located = dirt.located.take();
    if (this.#watchesFixes) this.#followFixes(located, now, dirt.subjects.fix);
    for (const { about, rules, dirty } of this.#subjectsIn(dirt)) {
      for (const key of dirty.take())
        if (rules.length > 0)
          this.#judge.judge(`${about}/${key}`, this.#examineSubject(about, key, strict), pass);
    }
    if (this.#nextVerdict() <= now) this.#review(verdicts.sorted('reviewAt').keys(undefined, now), pass);
  }

  #followFixes(located: readonly string[], now: Seconds, due: Dirty): void {
    const railway = this.#railway;
    lookAhead(railway, now, due);
    for (const unit of located) {
      const verdict = this.#maps.verdicts.get(`fix/${unit}`);
      if (verdict ? !verdict.isAhead : mayFallSilent(railway, railway.facts.positions.get(unit) as Fix))
        due.add(unit);
    }
  }

  #subjectsIn(dirt: Dirt): Subjects {
    if (this.#subjects?.dirt !== dirt) {
      const list = ABOUT.map((about) => ({
        about,
        rules: this.#subjectRules.get(about) ?? [],
        dirty: dirt.subjects[about],
      }));
      this.#subjects = { dirt, list };
    }
    return this.#subjects.list;
  }

  /** A new forecast can start the timed rules' conflicts, and can end any. */
  #checkTimed(key: string, strict: boolean, pass: Pass): void {
    const holding = this.#maps.verdicts.get(key)?.kinds;
    const rules = holding
      ? this.#tripRules.filter(({ timed, kind }) => timed || holding.includes(kind))
      : this.#timedRules;
    const examined = this.#examineTrip(key, strict, rules);
    if (holding || examined.findings.length + examined.failures.length > 0)
      this.#judge.judge(key, examined, pass);
  }

  /** For a clock that was set back, and for stored conflicts whose subject or rule is gone. */
  reviewAll(pass: Pass): void {
    const { open, verdicts } = this.#maps;
    this.#review([...new Set([...open.hash('subject').items(), ...verdicts.keys()])] as string[], pass);
  }

  /** When time alone will next change a conflict. */
  nextReview(): Seconds {
    const looksAhead = this.#watchesFixes && this.#railway.facts.positions.size > 0;
    return Math.min(this.#nextVerdict(), looksAhead ? lookedAheadTo(this.#railway) : Infinity);
  }

  #nextVerdict(): Seconds {
    return (this.#maps.verdicts.sorted('reviewAt').lowest() as Seconds | undefined) ?? Infinity;
  }

  #review(subjects: readonly string[], pass: Pass): void {
    for (const subject of subjects) this.#judge.judge(subject, this.#examine(subject, false), pass);
  }

  #examine(subject: string, strict: boolean): Examined {
    const about = subject.slice(0, subject.indexOf('/'));
    if (!this.#subjectRules.has(about)) return this.#examineTrip(subject, strict, this.#tripRules);
    return this.#examineSubject(about as About, subject.slice(about.length + 1), strict);
  }

  #examineTrip(key: string, strict: boolean, rules: readonly TripRule[]): Examined {
    const railway = this.#railway;
    const run = railway.runs.get(key);
    const forecast = railway.forecasts.get(key);
    const examined: Examined = { findings: [], failures: [], trip: run?.trip };
    if (!run || !forecast) return examined;
    for (const rule of rules) {
      try {
        note(examined, rule, rule.check(run, forecast, railway));
      } catch (error) {
        fail(examined, rule, error as Error, strict);
      }
    }
    return examined;
  }

  #examineSubject(about: About, key: string, strict: boolean): Examined {
    const examined: Examined = { findings: [], failures: [], trip: undefined };
    for (const rule of this.#subjectRules.get(about) ?? []) {
      try {
        note(examined, rule, rule.check(key, this.#railway));
      } catch (error) {
        fail(examined, rule, error as Error, strict);
      }
    }
    return examined;
  }
}

function note(examined: Examined, rule: Rule, findings: readonly Finding[]): void {
  if (findings.length > 0)
    for (const finding of findings) examined.findings.push({ kind: rule.kind, finding });
}

/** Only a strict examination lets a rule's error through. */
function fail(examined: Examined, { kind, fallible }: Rule, error: Error, strict: boolean): void {
  if (strict && !fallible) throw new Error(`the rule ${kind} failed: ${error.message}`, { cause: error });
  examined.failures.push(`${kind}\n${error.message}`);
}
