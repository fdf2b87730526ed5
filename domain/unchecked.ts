import type { ConflictMaps } from './conflict-maps.ts';
import { compareText } from './derived/rotations.ts';
import { endOfPlan } from './facts/maps.ts';
import type { Phrase } from './language.ts';
import type { Railway } from './railway.ts';
import { kindsOf, type Rules } from './rules/index.ts';
import { parseLacks } from './rules/lacks.ts';
import { whereabouts } from './rules/maintenance-missed.ts';
import { inLanguage, type Wording } from './rules/words.ts';
import type { Seconds } from './time.ts';

/** A rule that could not look at everything, and why, in each language. */
export interface Omission {
  readonly kind: string;
  readonly reason: Phrase;
}

const NO_TRIPS: Phrase = { en: 'No trips are known.', nl: 'Er zijn geen ritten bekend.' };
const PLAN_ENDED: Phrase = { en: 'The known plan has ended.', nl: 'Het bekende plan is afgelopen.' };

/** Everything that the rules could not look at, one entry for each kind. Missing never means fine. */
export function uncheckedOf(railway: Railway, maps: ConflictMaps, rules: Rules, now: Seconds): Omission[] {
  const { trips } = railway.facts;
  if (trips.size === 0) return kindsOf(rules).map((kind) => ({ kind, reason: NO_TRIPS }));
  const lastArrival = endOfPlan(railway.facts);
  const outOfPlan = lastArrival < now ? kindsOf(rules).map((kind) => ({ kind, reason: PLAN_ENDED })) : [];

  const reasons = new Map<string, Phrase[]>();
  for (const { kind, reason } of [
    ...outOfPlan,
    ...lacking(railway, maps),
    ...unplaced(railway, now),
    ...failed(maps),
  ]) {
    reasons.set(kind, [...(reasons.get(kind) ?? []), reason]);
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

/** The appointments, blockages and defects that no rule can hold against the plan. */
function unplaced(railway: Railway, now: Seconds): Omission[] {
  const { facts, closures, rotations } = railway;
  const blockages = facts.blockages
    .query(facts.blockages.where.lifted.is('=', false))
    .filter(([key, { end = Infinity }]) => end > now && closures.get(key)?.covers.length === 0);
  const appointments = facts.maintenance
    .query(facts.maintenance.where.end.is('>', now))
    .filter(([, appointment]) => whereabouts(appointment, railway).station === undefined);
  const strangers = facts.defects
    .query(facts.defects.where.effect.in(['immobile', 'out-of-service']))
    .filter(([, { unit }]) => !rotations.get(unit) && !facts.units.get(unit));
  return [
    ...naming(
      'blocked-route',
      { en: 'No known track for blockage', nl: 'Geen baanvak bekend voor versperring' },
      blockages.filter(([, { platform }]) => !platform),
    ),
    ...naming(
      'platform-clash',
      {
        en: 'Closed platforms are not checked: blockage',
        nl: 'Gesloten perronsporen worden niet gecontroleerd: versperring',
      },
      blockages.filter(([, { platform }]) => platform),
    ),
    ...naming(
      'maintenance-missed',
      {
        en: 'No trip or station for the unit of appointment',
        nl: 'Geen rit of station voor het materieel van onderhoudsafspraak',
      },
      appointments,
    ),
    ...naming(
      'unfit-unit',
      { en: 'The unit is not known for defect', nl: 'Het materieel is onbekend voor storing' },
      strangers,
    ),
    ...naming(
      'restricted-unit',
      {
        en: 'Which cab leads is not checked: defect',
        nl: 'Welke cabine voorop rijdt, wordt niet gecontroleerd: storing',
      },
      facts.defects.query(facts.defects.where.effect.is('=', 'not-leading')),
    ),
  ];
}

function naming(kind: string, lead: Phrase, entries: readonly (readonly [string, unknown])[]): Omission[] {
  if (entries.length === 0) return [];
  const ids = entries.map(([id]) => id).sort();
  const named = ids.slice(0, 5).join(', ');
  const more = ids.length - 5;
  const en = `${lead.en} ${named}${more > 0 ? ` and ${more} more` : ''}.`;
  const nl = `${lead.nl} ${named}${more > 0 ? ` en nog ${more}` : ''}.`;
  return [{ kind, reason: { en, nl } }];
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
