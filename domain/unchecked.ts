import type { Unchecked } from './conflict.ts';
import type { ConflictMaps } from './conflict-maps.ts';
import { compareText } from './derived/rotations.ts';
import { endOfPlan } from './facts/maps.ts';
import type { Railway } from './railway.ts';
import { kindsOf, type Rules } from './rules/index.ts';
import { whereabouts } from './rules/maintenance-missed.ts';
import type { Seconds } from './time.ts';

/** Everything that the rules could not look at, one entry for each kind. Missing never means fine. */
export function uncheckedOf(railway: Railway, maps: ConflictMaps, rules: Rules, now: Seconds): Unchecked[] {
  const { trips } = railway.facts;
  if (trips.size === 0) return kindsOf(rules).map((kind) => ({ kind, reason: 'No trips are known.' }));
  const lastArrival = endOfPlan(railway.facts);
  const outOfPlan =
    lastArrival < now ? kindsOf(rules).map((kind) => ({ kind, reason: 'The known plan has ended.' })) : [];

  const reasons = new Map<string, string[]>();
  for (const { kind, reason } of [
    ...outOfPlan,
    ...lacking(railway, maps),
    ...unplaced(railway, now),
    ...failed(maps),
  ]) {
    reasons.set(kind, [...(reasons.get(kind) ?? []), reason]);
  }
  return [...reasons]
    .map(([kind, sentences]) => ({ kind, reason: sentences.sort().join(' ') }))
    .sort((a, b) => compareText(a.kind, b.kind));
}

function lacking({ facts }: Railway, { lacks }: ConflictMaps): Unchecked[] {
  const counts = new Map<string, number>();
  const index = lacks.hash('lacks');
  for (const item of index.items()) {
    for (const pair of JSON.parse(item as string) as [kind: string, lack: string][]) {
      const key = pair.join('\n');
      counts.set(key, (counts.get(key) ?? 0) + index.keys(item).size);
    }
  }
  return [...counts].map(([key, count]) => {
    const [kind, lack] = key.split('\n');
    return { kind, reason: `${count} of ${facts.trips.size} trips ${count === 1 ? 'has' : 'have'} ${lack}.` };
  });
}

/** The appointments, blockages and defects that no rule can hold against the plan. */
function unplaced(railway: Railway, now: Seconds): Unchecked[] {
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
      'No known track for blockage',
      blockages.filter(([, { platform }]) => !platform),
    ),
    ...naming(
      'platform-clash',
      'Closed platforms are not checked: blockage',
      blockages.filter(([, { platform }]) => platform),
    ),
    ...naming('maintenance-missed', 'No trip or station for the unit of appointment', appointments),
    ...naming('unfit-unit', 'The unit is not known for defect', strangers),
    ...naming(
      'restricted-unit',
      'Which cab leads is not checked: defect',
      facts.defects.query(facts.defects.where.effect.is('=', 'not-leading')),
    ),
  ];
}

function naming(kind: string, lead: string, entries: readonly (readonly [string, unknown])[]): Unchecked[] {
  if (entries.length === 0) return [];
  const ids = entries.map(([id]) => id).sort();
  const more = ids.length > 5 ? ` and ${ids.length - 5} more` : '';
  return [{ kind, reason: `${lead} ${ids.slice(0, 5).join(', ')}${more}.` }];
}

function failed({ verdicts }: ConflictMaps): Unchecked[] {
  return Array.from(verdicts.hash('failure').items(), (failure) => {
    const [kind, ...error] = String(failure).split('\n');
    return { kind, reason: `The rule failed: ${error.join(' ')}.` };
  });
}
