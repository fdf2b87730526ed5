import { shallow } from 'zustand/shallow';
import type { Language } from '../../domain/language.ts';
import { type Picture, useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { groupIncidents, type Incident } from './grouping.ts';
import { titlesOf } from './titles.ts';

export type { Incident };

let last: { readonly basis: readonly unknown[]; readonly incidents: readonly Incident[] } | undefined;

/** Worked out once for all the views that ask. */
function incidentsOf(picture: Picture, language: Language): readonly Incident[] {
  // Trips change with every frame, but their numbers do not.
  const basis = [picture.conflicts, picture.stations, picture.blockages, picture.defects, language];
  if (!last || !shallow(last.basis, basis)) {
    last = { basis, incidents: groupIncidents(picture.conflicts.values(), titlesOf(picture, language)) };
  }
  return last.incidents;
}

/** Every open incident, whatever the filters, in order of the last moment to act. */
export function useIncidents(): readonly Incident[] {
  const language = usePreferences((preferences) => preferences.language);
  return useLive((live) => incidentsOf(live, language));
}
