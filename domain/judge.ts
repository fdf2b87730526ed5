import { hash } from 'node:crypto';
import type { Conflict, ConflictChange } from './conflict.ts';
import type { ConflictMaps, Verdict } from './conflict-maps.ts';
import { sameData } from './facts/subjects.ts';
import type { Trip } from './facts/types.ts';
import { awaitsActual } from './overdue.ts';
import type { Railway } from './railway.ts';
import type { Finding } from './rules/rule.ts';
import type { Words } from './rules/words.ts';
import type { Seconds } from './time.ts';

/** All that the rules found in one subject. */
export interface Examined {
  readonly findings: { readonly kind: string; readonly finding: Finding }[];
  /** Each as its kind and the error, on two lines. */
  readonly failures: string[];
  /** The subject, if it is one. */
  readonly trip: Trip | undefined;
}

export interface Pass {
  readonly now: Seconds;
  /** Undefined where the conflicts are another engine's to open and close. */
  readonly changes: ConflictChange[] | undefined;
}

export function idOf(kind: string, { key }: Finding): string {
  return hash('sha256', `${kind}\n${key}`, 'hex').slice(0, 20);
}

const sortedSet = (items: readonly string[]): string[] =>
  items.length < 2 ? [...items] : [...new Set(items)].sort();

/** Applies the clock to what the rules found, and diffs the conflicts. */
export class Judge {
  readonly #railway: Railway;
  readonly #maps: ConflictMaps;
  readonly #words: (offset: Seconds) => Words;

  constructor(railway: Railway, maps: ConflictMaps, words: (offset: Seconds) => Words) {
    this.#railway = railway;
    this.#maps = maps;
    this.#words = words;
  }

  judge(subject: string, examined: Examined, pass: Pass): void {
    const { findings, failures, trip } = examined;
    const { open, verdicts, planFindings } = this.#maps;
    const verdict = verdicts.get(subject);
    const wereOpen = open.hash('subject').keys(subject);
    if (!verdict && findings.length + failures.length + wereOpen.size === 0) return;

    const holding = new Map<string, Conflict>();
    const inPlan: Conflict[] = [];
    const watches: string[] = [];
    let reviewAt = Infinity;
    for (const { kind, finding } of findings) {
      const { startsAt = -Infinity, endsAt, until } = finding;
      const past = endsAt <= pass.now;
      if (!past) reviewAt = Math.min(reviewAt, startsAt > pass.now ? startsAt : endsAt);
      if (startsAt > pass.now || (past && !until)) continue;
      if (past && until) {
        watches.push(...until.pieces.map((piece) => piece.rotation));
        if (!awaitsActual(this.#railway, subject, until)) continue;
      }
      const id = idOf(kind, finding);
      if (finding.inPlan) inPlan.push(this.#conflictOf(id, kind, finding, past, trip));
      else if (pass.changes && !holding.has(id))
        holding.set(id, this.#conflictOf(id, kind, finding, past, trip));
    }
    verdicts.set(subject, renewed(verdict, examined, reviewAt, watches, pass.now));
    planFindings.set(subject, inPlan.length > 0 ? inPlan : undefined);
    if (pass.changes && holding.size + wereOpen.size > 0)
      this.#diff(subject, examined, holding, pass.now, pass.changes);
  }

  #diff(
    subject: string,
    { findings, failures }: Examined,
    holding: ReadonlyMap<string, Conflict>,
    now: Seconds,
    changes: ConflictChange[],
  ): void {
    const { open, closed } = this.#maps;
    for (const { conflict, openedAt } of open.find('subject', subject)) {
      // A rule that threw says nothing of its conflicts, so they stay.
      if (holding.has(conflict.id) || failures.some((failure) => failure.startsWith(`${conflict.kind}\n`)))
        continue;
      const isPast = findings.some(
        ({ kind, finding }) => finding.endsAt <= now && idOf(kind, finding) === conflict.id,
      );
      const reason = isPast ? 'overtaken' : 'resolved';
      open.delete(conflict.id);
      closed.set(conflict.id, { conflict, reason, openedAt, closedAt: now });
      changes.push({ change: 'closed', conflict, reason });
    }
    for (const [id, conflict] of holding) {
      const { conflict: before, openedAt = now } = open.get(id) ?? {};
      if (before?.message === conflict.message && sameData(before, conflict)) continue;
      open.set(id, { subject, conflict, openedAt });
      closed.delete(id);
      changes.push({ change: before ? 'updated' : 'opened', conflict });
    }
  }

  #conflictOf(
    id: string,
    kind: string,
    finding: Finding,
    overdue: boolean,
    trip: Trip | undefined,
  ): Conflict {
    const { pieces, shortfall, cause } = finding;
    const words = this.#words(finding.offset ?? trip?.offset ?? 0);
    const dueAt = words.iso(finding.dueAt);
    const fixed = this.#railway.settings.rules[kind];
    return {
      id,
      kind,
      severity: fixed && fixed !== 'off' ? fixed : finding.severity,
      date: finding.date ?? trip?.date ?? dueAt.slice(0, 10),
      dueAt,
      station: finding.station,
      trips: finding.trips,
      duties: sortedSet(pieces.map((piece) => piece.duty)),
      units: sortedSet(
        finding.units ?? pieces.map((piece) => piece.unit).filter((unit) => unit !== undefined),
      ),
      ...(shortfall !== undefined && { shortfall }),
      ...(overdue && { overdue }),
      message: finding.explain.en(words),
      cause: cause.id === undefined ? { kind: cause.kind } : { kind: cause.kind, id: cause.id },
    };
  }
}

/** A review that comes too early does no harm, so a verdict stands until its own is due. */
function renewed(
  old: Verdict | undefined,
  { findings, failures }: Examined,
  reviewAt: Seconds,
  watches: string[],
  now: Seconds,
): Verdict | undefined {
  if (findings.length + failures.length === 0) return undefined;
  const kinds: string[] = [];
  let isAhead = failures.length === 0;
  for (const { kind, finding } of findings) {
    if (!kinds.includes(kind)) kinds.push(kind);
    isAhead &&= (finding.startsAt ?? -Infinity) > now;
  }
  for (const failure of failures) kinds.push(failure.split('\n')[0]);
  const planned = old?.reviewAt ?? Infinity;
  const stands =
    old?.isAhead === isAhead &&
    now < planned &&
    planned <= reviewAt &&
    isSame(old.kinds, kinds) &&
    isSame(old.watches, watches) &&
    isSame(old.failures, failures);
  return stands
    ? old
    : { kinds, reviewAt: reviewAt < Infinity ? reviewAt : undefined, isAhead, watches, failures };
}

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
