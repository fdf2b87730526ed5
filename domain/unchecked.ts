import type { ConflictMaps } from './conflict-maps.ts';
import { compareText } from './derived/rotations.ts';
import { endOfPlan } from './facts/maps.ts';
import type { Phrase } from './language.ts';
import type { Railway } from './railway.ts';
import { kindsOf } from './rules/index.ts';
import { naming, parseLacks } from './rules/lacks.ts';
import type { Rule } from './rules/rule.ts';
import { inLanguage, type Wording } from './rules/words.ts';
import { isOn } from './settings.ts';
import type { Seconds } from './time.ts';

/** A rule that could not look at everything, and why, in each language. */
export interface Omission {
  readonly kind: string;
  readonly reason: Phrase;
}

const NO_TRIPS: Phrase = { en: 'No trips are known.', nl: 'Er zijn geen ritten bekend.' };
const SWITCHED_OFF: Phrase = { en: 'The rule is switched off.', nl: 'De regel is uitgeschakeld.' };
const ONLY_IN_PART = {
  en: 'Only single arrivals or departures, and not the whole journey, are known of',
  nl: 'Alleen losse aankomsten of vertrekken, en niet de hele rit, zijn bekend van',
};
const PLAN_ENDED: Phrase = { en: 'The known plan has ended.', nl: 'Het bekende plan is afgelopen.' };

/** Everything that the rules could not look at, one entry for each kind. Missing never means fine. */
export function uncheckedOf(
  railway: Railway,
  maps: ConflictMaps,
  rules: readonly Rule[],
  now: Seconds,
): Omission[] {
  const { trips, statements } = railway.facts;
  const inPart = naming(ONLY_IN_PART, [...statements.hash('partial').keys(true)]);
  if (trips.size === 0)
    return kindsOf(rules).map((kind) => ({ kind, reason: joined([NO_TRIPS, ...inPart]) }));
  const lastArrival = endOfPlan(railway.facts);
  const outOfPlan = lastArrival < now ? kindsOf(rules).map((kind) => ({ kind, reason: PLAN_ENDED })) : [];

  const reasons = new Map<string, Phrase[]>();
  for (const { kind, reason } of [
    ...outOfPlan,
    ...inPart.flatMap((reason) => kindsOf(rules).map((kind) => ({ kind, reason }))),
    ...lacking(railway, maps),
    ...rules.flatMap((rule) => unseenBy(rule, railway, now)),
    ...failed(maps),
  ]) {
    reasons.set(kind, [...(reasons.get(kind) ?? []).filter((other) => other !== reason), reason]);
  }
  return [...reasons]
    .map(([kind, sentences]) => ({ kind, reason: joined(sentences) }))
    .sort((a, b) => compareText(a.kind, b.kind));
}

function joined(sentences: Phrase[]): Phrase {
  sentences.sort((a, b) => compareText(a.en, b.en));
  return { en: sentences.map(({ en }) => en).join(' '), nl: sentences.map(({ nl }) => nl).join(' ') };
}

function lacking({ facts }: Railway, { lacks }: ConflictMaps): Omission[] {
  const counts = new Map<string, { kind: string; lack: Wording; count: number }>();
  const index = lacks.hash('lacks');
  for (const item of index.items()) {
    for (const [kind, lack] of parseLacks(item as string)) {
      const key = `${kind}\n${inLanguage(lack, 'en')}`;
      counts.set(key, { kind, lack, count: (counts.get(key)?.count ?? 0) + index.keys(item).size });
    }
  }
  return [...counts.values()].map(({ kind, lack, count }) => {
    const { size } = facts.trips;
    const en = `${count} of ${size} trips ${count === 1 ? 'has' : 'have'} ${inLanguage(lack, 'en')}.`;
    const dutch = typeof lack === 'string' ? undefined : lack.nl;
    const nl = dutch ? `${count} van de ${size} ritten ${count === 1 ? 'heeft' : 'hebben'} ${dutch}.` : en;
    return { kind, reason: { en, nl } };
  });
}

function unseenBy(rule: Rule, railway: Railway, now: Seconds): Omission[] {
  const { kind } = rule;
  if (!isOn(railway.settings, kind)) return [{ kind, reason: SWITCHED_OFF }];
  return (rule.unchecked?.(railway, now) ?? []).map((sentence) => ({
    kind,
    reason: { en: inLanguage(sentence, 'en'), nl: inLanguage(sentence, 'nl') },
  }));
}

function failed({ verdicts }: ConflictMaps): Omission[] {
  return Array.from(verdicts.hash('failure').items(), (failure) => {
    const [kind, ...error] = String(failure).split('\n');
    return {
      kind,
      reason: { en: `The rule failed: ${error.join(' ')}.`, nl: `De regel is mislukt: ${error.join(' ')}.` },
    };
  });
}
