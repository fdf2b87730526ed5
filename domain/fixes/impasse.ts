import type { Phrase } from '../language.ts';
import { hasLeft } from './hops.ts';
import type { Present, Scene } from './move.ts';
import { sceneOf } from './scene.ts';

interface Progress {
  /** The sound chains. */
  readonly found: number;
  readonly trials: number;
  /** False if the search was cut short. */
  readonly ended: boolean;
}

const isPast = (scene: Scene): boolean =>
  scene.place !== undefined && scene.troubles.length === 0 && hasLeft(scene, scene.place);

/** Why a search has no fix for some conflicts. */
export function whyNone(present: Present, ids: Iterable<string>, { found, trials, ended }: Progress): Phrase {
  const open = [...ids].flatMap((id) => present.open.get(id) ?? []);
  if (found > 0 || open.length === 0) {
    return {
      en: 'The railway changed during the search. Search again.',
      nl: 'De situatie is tijdens het zoeken veranderd. Zoek opnieuw.',
    };
  }
  if (open.every(({ conflict }) => conflict.kind === 'silent-feed')) {
    return {
      en: 'No move helps a silent source. It closes when the source sends again.',
      nl: 'Geen ingreep helpt bij een stille bron. Het conflict sluit zodra de bron weer zendt.',
    };
  }
  if (open.every((conflict) => isPast(sceneOf(present, conflict)))) {
    return {
      en: 'The train has already left, and a fix changes only what is still to come.',
      nl: 'De trein is al vertrokken, en een oplossing verandert alleen wat nog moet komen.',
    };
  }
  if (!ended) {
    return {
      en: 'The search reached its limit before it found a fix, so there may be one.',
      nl: 'Het zoeken bereikte zijn grens voordat er een oplossing was; er kan er dus een zijn.',
    };
  }
  return trials === 0
    ? {
        en: 'None of the known moves can be made here.',
        nl: 'Geen van de bekende ingrepen is hier mogelijk.',
      }
    : {
        en: 'Each move that was tried does not help, or breaks more than it solves.',
        nl: 'Elke geprobeerde ingreep helpt niet, of schaadt meer dan ze oplost.',
      };
}
