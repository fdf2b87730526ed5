import type { Run } from '../derived/types.ts';
import type { Defect } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import type { Railway } from '../railway.ts';
import type { Rule } from './rule.ts';
import { inLanguage, type Wording } from './words.ts';

/** What a trip lacks, as JSON. */
export type Lacks = string;

/** How many combinations are remembered. A national plan has a handful. */
const MAX_KNOWN = 64;

/** Asks the rules what a run lacks. Few trips differ in that, so they share the text of each combination. */
export function lacksReader(rules: readonly Rule[], railway: Railway): (run: Run) => Lacks {
  const asking = rules.filter((rule) => rule.lacks);
  const known: { english: (string | undefined)[]; json: Lacks }[] = [];
  return (run) => {
    const lacks = asking.map((rule) => rule.lacks?.(run, railway));
    const english = lacks.map((lack) => lack && inLanguage(lack, 'en'));
    const same = known.find((other) => other.english.every((lack, index) => lack === english[index]));
    if (same) return same.json;
    const json = JSON.stringify(lacks.flatMap((lack, index) => (lack ? [[asking[index].kind, lack]] : [])));
    if (known.push({ english, json }) > MAX_KNOWN) known.shift();
    return json;
  };
}

export function parseLacks(lacks: Lacks): [kind: string, lack: Wording][] {
  return JSON.parse(lacks);
}

/** A sentence that names a few of the things that a rule cannot look at; none if there are none. */
export function naming(lead: Phrase, ids: readonly string[]): Phrase[] {
  if (ids.length === 0) return [];
  const named = ids.toSorted().slice(0, 5).join(', ');
  const more = ids.length - 5;
  return [
    {
      en: `${lead.en} ${named}${more > 0 ? ` and ${more} more` : ''}.`,
      nl: `${lead.nl} ${named}${more > 0 ? ` en nog ${more}` : ''}.`,
    },
  ];
}

export function lacksUnit({ pieces }: Run): Wording | undefined {
  return pieces.some(({ unit }) => unit === undefined)
    ? { en: 'a duty with no unit', nl: 'een dienst zonder materieel' }
    : undefined;
}

export function defectsOfUnknownUnits(
  { facts, rotations }: Railway,
  ...effects: Defect['effect'][]
): Phrase[] {
  return naming(
    { en: 'The unit is not known for defect', nl: 'Het materieel is onbekend voor storing' },
    effects
      .flatMap((effect) => facts.defects.find('effect', effect))
      .flatMap(({ unit, defect }) => (rotations.get(unit) || facts.units.get(unit) ? [] : defect)),
  );
}
