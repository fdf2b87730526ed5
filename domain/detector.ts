import { hash } from 'node:crypto';
import type { Conflict, ConflictChange } from './conflict.ts';
import type { ConflictMaps, OpenConflict } from './conflict-maps.ts';
import type { Dirt } from './derived/dirt.ts';
import type { Run } from './derived/types.ts';
import { sameData } from './facts/subjects.ts';
import type { Language } from './language.ts';
import { awaitsActual } from './overdue.ts';
import type { Railway } from './railway.ts';
import type { Rules } from './rules/index.ts';
import { type Lacks, lacksReader } from './rules/lacks.ts';
import type { Finding } from './rules/rule.ts';
import { Words } from './rules/words.ts';
import { type Seconds, writtenOffset, zoneOffsets } from './time.ts';

/** An appointment's subject is its id after this. A trip's is its key, which starts with a date. */
const APPOINTMENT = 'maintenance/';

/** All that the rules found in one trip or appointment. */
interface Examined {
  readonly findings: { readonly kind: string; readonly finding: Finding }[];
  readonly failures: string[];
}

/** One pass of the rules. Only a strict one lets a rule's error through. */
interface Pass {
  readonly now: Seconds;
  readonly strict: boolean;
  readonly changes: ConflictChange[];
}

/** Runs the rules on what has changed, applies the clock to their findings, and diffs the conflicts. */
export class Detector {
  readonly #railway: Railway;
  readonly #maps: ConflictMaps;
  readonly #rules: Rules;
  readonly #lacksOf: (run: Run) => Lacks;
  readonly #zone: ((time: Seconds) => Seconds) | undefined;

  constructor(railway: Railway, maps: ConflictMaps, rules: Rules) {
    const { timeZone } = railway.settings;
    this.#railway = railway;
    this.#maps = maps;
    this.#rules = rules;
    this.#lacksOf = lacksReader(rules.trips, railway);
    this.#zone = timeZone === undefined ? undefined : zoneOffsets(timeZone);
  }

  /** Words for times in the network's zone or, without one, in the given offset. */
  words(offset: Seconds, language: Language = 'en'): Words {
    return new Words(this.#railway.facts, this.#zone ?? (() => offset), language);
  }

  /** Runs an open conflict's rule again. Undefined if the rule is gone, or now throws. */
  findingOf({ subject, conflict }: OpenConflict): Finding | undefined {
    const railway = this.#railway;
    const { kind, id, dueAt } = conflict;
    const run = railway.runs.get(subject);
    const forecast = railway.forecasts.get(subject);
    const appointment = railway.facts.maintenance.get(subject.slice(APPOINTMENT.length));
    const ruleOf = <Rule extends { kind: string }>(rules: readonly Rule[]) =>
      rules.find((rule) => rule.kind === kind);
    const examined: Examined = { findings: [], failures: [] };
    examine(examined, kind, false, () => {
      if (run && forecast) return ruleOf(this.#rules.trips)?.check(run, forecast, railway) ?? [];
      return (appointment && ruleOf(this.#rules.appointments)?.check(appointment, railway)) ?? [];
    });
    // Findings about several hops can share a key, and their messages tell them apart.
    const same = examined.findings
      .map(({ finding }) => finding)
      .filter((finding) => idOf(kind, finding) === id);
    const words = this.words(writtenOffset(dueAt));
    return same.find((finding) => finding.explain.en(words) === conflict.message) ?? same.at(-1);
  }

  detect(dirt: Dirt, now: Seconds, strict: boolean): ConflictChange[] {
    const { verdicts } = this.#maps;
    const pass: Pass = { now, strict, changes: [] };
    for (const rotation of dirt.sighted.take())
      dirt.timedChecks.addAll(verdicts.hash('watches').keys(rotation));
    for (const key of dirt.timedChecks.take()) if (!dirt.checks.has(key)) this.#checkTrip(key, pass, false);
    for (const key of dirt.checks.take()) this.#checkTrip(key, pass, true);
    for (const id of dirt.appointments.take()) this.#checkAppointment(id, pass);
    if (this.nextReview() <= now) {
      this.#review(verdicts.sorted('reviewAt').keys(undefined, now), { ...pass, strict: false });
    }
    return pass.changes;
  }

  /** Closes the stored conflicts whose subject is gone. */
  reviewAll(now: Seconds): ConflictChange[] {
    const pass: Pass = { now, strict: false, changes: [] };
    this.#review([...this.#maps.open.hash('subject').items()] as string[], pass);
    return pass.changes;
  }

  /** When time alone will next change a conflict. */
  nextReview(): Seconds {
    return (this.#maps.verdicts.sorted('reviewAt').lowest() as Seconds | undefined) ?? Infinity;
  }

  #review(subjects: readonly string[], pass: Pass): void {
    for (const subject of subjects) {
      if (subject.startsWith(APPOINTMENT)) this.#checkAppointment(subject.slice(APPOINTMENT.length), pass);
      else this.#checkTrip(subject, pass, true);
    }
  }

  #checkTrip(key: string, pass: Pass, runChanged: boolean): void {
    const railway = this.#railway;
    const run = railway.runs.get(key);
    const forecast = railway.forecasts.get(key);
    const verdict = this.#maps.verdicts.get(key);
    const examined: Examined = { findings: [], failures: [] };
    if (run && forecast) {
      for (const rule of this.#rules.trips) {
        if (!(runChanged || rule.timed || verdict?.kinds.includes(rule.kind))) continue;
        examine(examined, rule.kind, pass.strict, () => rule.check(run, forecast, railway));
      }
    }
    if (runChanged) {
      const lacks = run && this.#lacksOf(run);
      if (lacks !== this.#maps.lacks.get(key)) this.#maps.lacks.set(key, lacks);
    }
    if (!runChanged && !verdict && examined.findings.length + examined.failures.length === 0) return;
    this.#judge(key, examined, pass, run?.trip.offset ?? 0, run?.trip.date);
  }

  #checkAppointment(id: string, pass: Pass): void {
    const appointment = this.#railway.facts.maintenance.get(id);
    const examined: Examined = { findings: [], failures: [] };
    for (const rule of this.#rules.appointments) {
      if (appointment)
        examine(examined, rule.kind, pass.strict, () => rule.check(appointment, this.#railway));
    }
    this.#judge(APPOINTMENT + id, examined, pass, appointment?.offset ?? 0, undefined, appointment?.unit);
  }

  #judge(
    subject: string,
    { findings, failures }: Examined,
    pass: Pass,
    offset: Seconds,
    date?: string,
    unit?: string,
  ): void {
    const { open, closed, verdicts } = this.#maps;
    const words = this.words(offset);
    const holding = new Map<string, Conflict>();
    const found = new Set<string>();
    const watches = new Set<string>();
    let reviewAt: Seconds | undefined;
    for (const { kind, finding } of findings) {
      const id = idOf(kind, finding);
      if (holding.has(id)) continue;
      found.add(id);
      const past = finding.endsAt <= pass.now;
      if (past) {
        if (!finding.until) continue;
        for (const piece of finding.until.pieces) watches.add(piece.rotation);
        if (!awaitsActual(this.#railway, subject, finding.until)) continue;
      } else reviewAt = Math.min(reviewAt ?? Infinity, finding.endsAt);
      holding.set(id, conflictOf(id, kind, finding, past, words, date, unit));
    }
    const kinds = [
      ...new Set([...findings.map(({ kind }) => kind), ...failures.map((each) => each.split('\n')[0])]),
    ];
    verdicts.set(
      subject,
      kinds.length > 0 ? { kinds, reviewAt, watches: [...watches], failures } : undefined,
    );

    // A rule that threw says nothing of its conflicts, so they stay.
    const ended = ({ conflict }: OpenConflict): boolean =>
      !holding.has(conflict.id) && !failures.some((failure) => failure.startsWith(`${conflict.kind}\n`));
    for (const { conflict } of open.find('subject', subject).filter(ended)) {
      const reason = found.has(conflict.id) ? 'overtaken' : 'resolved';
      open.delete(conflict.id);
      closed.set(conflict.id, { conflict, reason, closedAt: pass.now });
      pass.changes.push({ change: 'closed', conflict, reason });
    }
    for (const [id, conflict] of holding) {
      const before = open.get(id)?.conflict;
      if (sameData(before, conflict)) continue;
      open.set(id, { subject, conflict });
      closed.delete(id);
      pass.changes.push({ change: before ? 'updated' : 'opened', conflict });
    }
  }
}

function examine(examined: Examined, kind: string, strict: boolean, check: () => readonly Finding[]): void {
  try {
    for (const finding of check()) examined.findings.push({ kind, finding });
  } catch (error) {
    if (strict) throw new Error(`the rule ${kind} failed: ${(error as Error).message}`, { cause: error });
    examined.failures.push(`${kind}\n${(error as Error).message}`);
  }
}

function idOf(kind: string, { key }: Finding): string {
  return hash('sha256', `${kind}\n${key}`, 'hex').slice(0, 20);
}

const sortedSet = (items: readonly string[]): string[] => [...new Set(items)].sort();

function conflictOf(
  id: string,
  kind: string,
  finding: Finding,
  overdue: boolean,
  words: Words,
  date: string | undefined,
  unit: string | undefined,
): Conflict {
  const { pieces, shortfall, cause } = finding;
  const dueAt = words.iso(finding.dueAt);
  return {
    id,
    kind,
    severity: finding.severity,
    date: date ?? dueAt.slice(0, 10),
    dueAt,
    station: finding.station,
    trips: finding.trips,
    duties: sortedSet(pieces.map((piece) => piece.duty)),
    units: unit === undefined ? sortedSet(pieces.flatMap((piece) => piece.unit ?? [])) : [unit],
    ...(shortfall !== undefined && { shortfall }),
    ...(overdue && { overdue }),
    message: finding.explain.en(words),
    cause: cause.id === undefined ? { kind: cause.kind } : { kind: cause.kind, id: cause.id },
  };
}
