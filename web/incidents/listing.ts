import { useMemo, useRef } from 'react';
import { useLive } from '../state/live.ts';
import { useView } from '../state/view.ts';
import { shelvedUntil } from './grouping.ts';
import { useIncidents } from './incidents.ts';
import { matcherOf } from './matching.ts';
import { type Listing, listRows } from './rows.ts';
import { type Entry, type Slot, settle } from './steady.ts';

/** The list's rows. A held list catches up once when `refreshes` or the filters change. */
export function useListing(unfolded: ReadonlySet<string>, held: boolean, refreshes: number): Listing {
  const incidents = useIncidents();
  const filters = useView((view) => view.filters);
  // Every frame, since shelves and lingering rows run out with time.
  const live = useLive();
  const last = useRef({ slots: [] as Slot[], refreshes, filters, past: live.past });
  return useMemo(() => {
    const matches = matcherOf(filters, live);
    const entries = incidents.flatMap(({ id, title, conflicts }) =>
      conflicts.map((conflict): Entry => {
        const shelved = shelvedUntil(conflict, live.conflictMarks, live.now) !== undefined;
        return { conflict, incident: id, title, shelved };
      }),
    );
    // No row lingers, or keeps its place, from one time in the past to another.
    const before = last.current.past === live.past ? last.current : { ...last.current, slots: [] };
    const holds =
      held && before.slots.length > 0 && before.refreshes === refreshes && before.filters === filters;
    const slots = settle(before.slots, entries, Date.now(), holds);
    last.current = { slots, refreshes, filters, past: live.past };
    const shown = ({ conflict }: Entry): boolean => matches(conflict);
    return listRows(slots.filter(shown), entries.filter(shown), unfolded);
  }, [incidents, filters, live, unfolded, held, refreshes]);
}
