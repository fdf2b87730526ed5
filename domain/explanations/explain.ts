import { sameCause } from '../conflict.ts';
import type { OpenConflict } from '../conflict-maps.ts';
import type { Explanation } from '../desk/types.ts';
import type { Engine } from '../engine.ts';
import { arrivalAt } from '../facts/calls.ts';
import type { Language } from '../language.ts';
import type { Railway } from '../railway.ts';
import type { Finding } from '../rules/rule.ts';
import type { Words } from '../rules/words.ts';
import { toSeconds, writtenOffset } from '../time.ts';
import {
  interventionsFor,
  interventionsIn,
  interventionsOn,
  type Span,
  withdrawalsFrom,
} from './interventions.ts';
import { stagesOf } from './knock-on.ts';
import { observationsOf } from './observations.ts';
import { absencesOn, namedOrigin, originsOf } from './origins.ts';
import type { Evidence, Step } from './step.ts';

/** The working of a conflict, if it is open. Where its rule now fails, its published message stands in. */
export function explain(engine: Engine, id: string, language: Language): Explanation | undefined {
  const open = engine.conflicts.open.get(id);
  if (!open) return undefined;
  const { railway } = engine;
  const say = engine.words(writtenOffset(open.conflict.dueAt), language);
  const finding = engine.findingOf(open);
  const message = finding ? say.sentence(finding.explain) : open.conflict.message;
  const trip = railway.runs.get(open.subject)?.key ?? finding?.pieces.at(-1)?.tripKey;
  const { steps, evidence } = trace(railway, say, open, finding);
  return {
    language,
    message,
    arithmetic: (finding?.arithmetic?.(say) ?? []).map(([label, value]) => ({
      label: say.text(label),
      value,
    })),
    chain: [...steps, { text: message, trip }].map(({ text, trip }) => ({ text: say.text(text), trip })),
    reports: distinct(say, evidence)
      .sort((a, b) => b.at - a.at)
      .map(({ text, at, source }) => ({ text: say.text(text), at, source })),
  };
}

/** The steps that lead from the cause to a conflict, and all that it rests on, whatever the cause. */
function trace(
  railway: Railway,
  say: Words,
  open: OpenConflict,
  finding: Finding | undefined,
): { steps: Step[]; evidence: Evidence[] } {
  const { subject, conflict } = open;
  const { cause } = conflict;
  const { pieces = [], moments = [], delayed, until } = finding ?? {};
  const chains = delayed
    ? [stagesOf(railway, say, delayed.tripKey, arrivalAt(delayed.to), delayed)]
    : moments.map(({ tripKey, moment }) => stagesOf(railway, say, tripKey, moment));
  const stages = chains.find(([first]) => sameCause(first?.cause, cause)) ?? chains[0] ?? [];
  const parting = stages.findIndex((stage) => !sameCause(stage.cause, cause));
  const leading = parting < 0 ? stages : stages.slice(0, parting);
  const own = until ? stagesOf(railway, say, subject, arrivalAt(until.moment >> 1)) : [];

  const links = stages.flatMap(({ link }) => link ?? []);
  const spans = [
    ...spansOf(railway, open, finding),
    ...links.map(({ a, b }) => ({ rotation: a.rotation, from: a.departure, to: b.departure })),
  ];
  const here = [subject, ...moments.map(({ tripKey }) => tripKey)];
  const trips = new Set([...here, ...[...pieces, ...links.map(({ a }) => a)].map(({ tripKey }) => tripKey)]);
  const interventions = [
    ...spans.flatMap((span) => interventionsIn(railway, say, span)),
    ...[...trips].flatMap((key) =>
      interventionsOn(railway, say, key, here.includes(key) ? conflict.station : undefined),
    ),
  ];
  if (pieces.length === 0)
    interventions.push(...withdrawalsFrom(railway, say, subject, toSeconds(conflict.dueAt)));
  const follows = (each: Evidence): boolean => sameCause(each.cause, cause);
  const units = new Set(spans.map(({ rotation }) => rotation));
  const isTraced = interventions.some(follows) || leading.length > 0;
  if (!isTraced) interventions.push(...interventionsFor(railway, say, cause, units));
  const following = distinct(say, interventions.filter(follows)).sort((a, b) => a.at - b.at);

  for (const { trip } of following) if (trip) trips.add(trip);
  const observed = observationsOf(railway, say, open);
  const origins = distinct(say, [
    ...observed.filter(({ is }) => sameCause(is, cause)),
    ...originsOf(railway, say, cause, trips, units),
    ...absencesOn(railway, say, subject, cause),
  ]);
  const steps = [...origins, ...following, ...leading.toReversed().flatMap((stage) => stage.steps)];
  return {
    steps: sameCause(steps[0]?.is, cause) ? steps : [namedOrigin(cause), ...steps],
    evidence: [
      ...origins,
      ...observed,
      ...interventions,
      ...[...chains.flat(), ...own].flatMap(({ evidence }) => evidence ?? []),
    ],
  };
}

/** Each rotation in a conflict, from its first piece there, or from its restart, to when the conflict is due. */
function spansOf(
  { facts, runs, rotations }: Railway,
  { subject, conflict }: OpenConflict,
  finding: Finding | undefined,
): Span[] {
  const pieces = finding?.pieces ?? [];
  const to = finding && !runs.get(subject) ? finding.endsAt : toSeconds(conflict.dueAt);
  return [...new Set([...pieces.map(({ rotation }) => rotation), ...conflict.units])].map((rotation) => {
    const first = pieces.find((piece) => piece.rotation === rotation);
    const afresh =
      !first || (first.departure === to && rotations.get(rotation)?.start?.piece.departure === to);
    const from = afresh ? facts.units.get(rotation)?.restart?.time : first.departure;
    return { rotation, from: from ?? to, to };
  });
}

function distinct(say: Words, evidence: readonly Evidence[]): Evidence[] {
  return [...new Map(evidence.map((each) => [`${each.at}\n${say.text(each.text)}`, each])).values()];
}
