import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Entry } from '../state/commands.ts';
import { tripKeys } from '../state/focus.ts';
import { useLive } from '../state/live.ts';
import { storageKey } from '../state/networks.ts';
import { type Selection, useView } from '../state/view.ts';

export const REPORT_KINDS = ['defect', 'blockage', 'delay', 'cancellation', 'driver', 'event'] as const;

export type ReportKind = (typeof REPORT_KINDS)[number];

interface Entries {
  readonly open: boolean;
  readonly kind: ReportKind;
  /** What the selection says, for a form in which nothing has been typed. */
  readonly prefilled: Entry;
  /** Each stays until it is sent or cleared. */
  readonly typed: Partial<Record<string, Entry>>;
}

export const useEntries = create<Entries>()(
  persist((): Entries => ({ open: false, kind: 'defect', prefilled: {}, typed: {} }), {
    name: storageKey('entries'),
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ kind, typed }) => ({ kind, typed }),
  }),
);

const LIKELY: Partial<Record<Selection['kind'], ReportKind>> = {
  unit: 'defect',
  trip: 'delay',
  station: 'blockage',
};

function prefill(selection: Selection | undefined): Entry {
  if (!selection) return {};
  const { trips, conflicts, stations } = useLive.getState();
  const idOf = (kind: Selection['kind']): string | undefined =>
    selection.kind === kind ? selection.id : undefined;
  const conflict = conflicts.get(idOf('conflict') ?? '');
  const run = idOf('trip') ?? (conflict && tripKeys(conflict)[0]) ?? '';
  const trip = trips.get(run);
  const station = idOf('station') ?? conflict?.station ?? '';
  return {
    unit: idOf('unit') ?? conflict?.units[0] ?? trip?.pieces[0]?.unit ?? '',
    train: trip?.number ?? '',
    driver: trip?.number ?? '',
    run,
    station: stations.get(station)?.name ?? station,
  };
}

/** Opens the form that was left half done, or else the one that fits the selection. */
export function openReport(): void {
  const { selection } = useView.getState();
  useEntries.setState(({ kind, typed }) => ({
    open: true,
    kind: typed[kind] ? kind : ((selection && LIKELY[selection.kind]) ?? kind),
    prefilled: prefill(selection),
  }));
}

export function keepEntry(entry: Entry): void {
  useEntries.setState(({ typed }) => ({ typed: { ...typed, [entry.kind]: entry } }));
}

export function forgetEntry({ kind }: Entry): void {
  useEntries.setState(({ typed }) => ({ typed: { ...typed, [kind]: undefined } }));
}

export function reopenEntry(entry: Entry): void {
  keepEntry(entry);
  useEntries.setState({ open: true, kind: entry.kind as ReportKind });
}
