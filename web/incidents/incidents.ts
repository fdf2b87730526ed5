import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { groupIncidents, type Incident } from './grouping.ts';
import { titlesOf } from './titles.ts';

export type { Incident };

/** Every open incident, whatever the filters, in order of the last moment to act. */
export function useIncidents(): readonly Incident[] {
  const language = usePreferences((preferences) => preferences.language);
  const named = useLive(
    useShallow(({ conflicts, stations, blockages, defects }) => ({
      conflicts,
      stations,
      blockages,
      defects,
    })),
  );
  // Trips change with every frame, but their numbers do not.
  return useMemo(
    () => groupIncidents(named.conflicts.values(), titlesOf({ ...useLive.getState(), ...named }, language)),
    [named, language],
  );
}
