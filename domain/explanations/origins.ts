import { type Cause, sameCause } from '../conflict.ts';
import { obstaclesOf } from '../derived/tracks.ts';
import type { Blockage, Defect } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import type { Railway } from '../railway.ts';
import { closed, versperd } from '../rules/blocked-route.ts';
import type { Words } from '../rules/words.ts';
import type { Evidence, Step } from './step.ts';

/** A storm can be the cause of many blockages. Where none touches the conflict, this many stand for it. */
const MAX_UNTOUCHED = 3;

const EFFECTS: Record<Defect['effect'], Phrase> = {
  none: { en: 'has a defect', nl: 'heeft een storing' },
  'not-leading': { en: 'may not lead', nl: 'mag niet voorop rijden' },
  'out-of-service': { en: 'is out of service', nl: 'is buiten dienst' },
  immobile: { en: 'is immobile', nl: 'is niet rijvaardig' },
};

const DUTCH_CAUSES = new Map([
  ['blockage', 'versperring'],
  ['defect', 'storing'],
  ['cancellation', 'opheffing'],
  ['delay', 'vertraging'],
  ['decision', 'besluit'],
  ['crew', 'personeel'],
  ['feed', 'bron'],
  ['position', 'positie'],
]);

/** The blockages and defects with this cause: those that touch these trips and units, if any do. */
export function originsOf(
  railway: Railway,
  say: Words,
  cause: Cause,
  tripKeys: ReadonlySet<string>,
  units: ReadonlySet<string>,
): Evidence[] {
  const { facts } = railway;
  const follows = (fact: Blockage | Defect): boolean => sameCause(fact.cause, cause);
  const blockages = facts.blockages.values().filter(follows);
  const defects = facts.defects.values().filter(follows);
  const met = new Set(
    [...tripKeys]
      .flatMap((key) => facts.trips.get(key) ?? [])
      .flatMap((trip) => obstaclesOf(railway, trip).map(({ blockage }) => blockage.blockage)),
  );
  const describe = (blocked: Blockage[], failed: Defect[]): Evidence[] =>
    [...blocked.map((blockage) => blockageOf(say, blockage)), ...failed.map(defectOf)].sort(
      (a, b) => a.at - b.at,
    );
  const touching = describe(
    blockages.filter(({ blockage }) => met.has(blockage)),
    defects.filter(({ unit }) => units.has(unit)),
  );
  return touching.length > 0 ? touching : describe(blockages, defects).slice(0, MAX_UNTOUCHED);
}

/** The reports that a trip's drivers are unavailable, of those with this cause. */
export function absencesOn({ runs }: Railway, say: Words, tripKey: string, cause: Cause): Evidence[] {
  return (runs.get(tripKey)?.drivers ?? []).flatMap(({ crewDuty, absences }) =>
    absences
      .filter((absence) => sameCause(absence.cause, cause))
      .map(({ at, start, end }) => {
        const until = say.text(
          end === Infinity ? { en: 'further notice', nl: 'nader order' } : say.time(end),
        );
        return {
          at,
          is: { kind: 'crew', id: crewDuty },
          text: {
            en: `The driver of crew duty ${crewDuty} is unavailable from ${say.time(start)} until ${until}.`,
            nl: `De machinist van dienst ${crewDuty} is niet inzetbaar van ${say.time(start)} tot ${until}.`,
          },
        };
      }),
  );
}

/** Names a cause of which no fact tells more: the plan, a cleared defect, or a kind that an event brought. */
export function namedOrigin({ kind, id }: Cause): Step {
  if (kind === 'plan') return { text: { en: 'It follows from the plan.', nl: 'Dit volgt uit het plan.' } };
  const which = id === undefined ? '' : ` ${id}`;
  return {
    text: { en: `Cause: ${kind}${which}.`, nl: `Oorzaak: ${DUTCH_CAUSES.get(kind) ?? kind}${which}.` },
  };
}

function blockageOf(say: Words, blockage: Blockage): Evidence {
  const { at, liftedAt } = blockage;
  const asItWas = {
    ...blockage,
    end: liftedAt === undefined ? blockage.end : Math.min(liftedAt, blockage.end ?? Infinity),
  };
  const [platform, spoor] =
    blockage.platform === undefined
      ? ['', '']
      : [`platform ${blockage.platform} at `, `spoor ${blockage.platform} in `];
  return {
    at: liftedAt ?? at,
    is: { kind: 'blockage', id: blockage.blockage },
    text: {
      en: `Blockage: ${platform}${closed(say, asItWas)}.`,
      nl: `Versperring: ${spoor}${versperd(say, asItWas)}.`,
    },
  };
}

function defectOf({ at, defect, unit, effect, text }: Defect): Evidence {
  return {
    at,
    is: { kind: 'defect', id: defect },
    text: {
      en: `Unit ${unit} ${EFFECTS[effect].en} (${text ?? `defect ${defect}`}).`,
      nl: `Treinstel ${unit} ${EFFECTS[effect].nl} (${text ?? `storing ${defect}`}).`,
    },
  };
}
