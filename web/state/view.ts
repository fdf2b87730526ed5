import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Language } from '../../domain/language.ts';

/** A trip's id here is its key. */
export interface Selection {
  readonly kind: 'incident' | 'conflict' | 'trip' | 'unit' | 'station';
  readonly id: string;
}

/** An empty text filters nothing. `fleet` is a unit type, and `search` a train or unit number. */
export type Filters = Readonly<Record<'line' | 'station' | 'fleet' | 'kind' | 'search', string>>;

export const NO_FILTERS: Filters = { line: '', station: '', fleet: '', kind: '', search: '' };

export const useView = create<{ readonly selection: Selection | undefined; readonly filters: Filters }>(
  () => ({ selection: undefined, filters: NO_FILTERS }),
);

export function select(selection: Selection | undefined): void {
  useView.setState({ selection });
}

interface Preferences {
  readonly language: Language;
  readonly theme: 'system' | 'light' | 'dark';
  /** Signs this desk's work where the service has no sign-in. */
  readonly name: string;
}

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      language: navigator.language.startsWith('nl') ? 'nl' : 'en',
      theme: 'system',
      name: '',
    }),
    { name: 'omloop' },
  ),
);
