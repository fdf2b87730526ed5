import { create } from 'zustand';
import type { DeskMaps, DeskStatus, Frame } from '../../domain/desk/types.ts';

/** The railway after one commit. A map is replaced when it changes, and so is each value that changed. */
export type Picture = { readonly [Name in keyof DeskMaps]: ReadonlyMap<string, DeskMaps[Name]> };

export interface Live extends Picture {
  /**
   * `loading` until the first whole picture of a connection. The last picture stays while it is `lost`. The other two
   * are for a desk that looks back.
   */
  readonly connection: 'loading' | 'live' | 'lost' | 'past' | 'unrecorded';
  /** The time that was asked for, where this is a replay. */
  readonly past?: number;
  readonly status: DeskStatus | undefined;
  /** The service's clock in seconds; 0 until it has one. */
  readonly now: number;
}

/** A picture that has not been whole for this long is not live. */
const PATIENCE_MILLISECONDS = 3000;

export const BLANK: Picture = {
  stations: new Map(),
  junctions: new Map(),
  paths: new Map(),
  units: new Map(),
  positions: new Map(),
  trips: new Map(),
  appointments: new Map(),
  blockages: new Map(),
  defects: new Map(),
  crewDuties: new Map(),
  conflicts: new Map(),
  conflictMarks: new Map(),
  incidentMarks: new Map(),
};

/** What the service's frames say, also while the desk looks back. */
export const usePresent = create<Live>(() => ({
  ...BLANK,
  connection: 'loading',
  status: undefined,
  now: 0,
}));

/** Every view draws from this one store, so that no two can disagree. It is the present, or a time in the past. */
export const useLive = create<Live>(usePresent.getInitialState);

usePresent.subscribe((present) => {
  if (!['past', 'unrecorded'].includes(useLive.getState().connection)) useLive.setState(present, true);
});

/** Gives a function that takes one connection's frames, and shows them each time that they are whole. */
export function foldFrames(): (frame: Frame) => void {
  let shown = BLANK;
  let shownAt = -Infinity;
  let drafts: Record<string, Map<string, unknown>> = {};
  return ({ whole, status, changes }) => {
    for (const [name, entries] of Object.entries(changes)) {
      drafts[name] ??= new Map<string, unknown>(shown[name as keyof Picture]);
      for (const [key, value] of entries) {
        if (value === null) drafts[name].delete(key);
        else drafts[name].set(key, value);
      }
    }
    if (!whole) {
      if (performance.now() - shownAt > PATIENCE_MILLISECONDS) usePresent.setState({ connection: 'loading' });
      return;
    }
    shownAt = performance.now();
    shown = { ...shown, ...drafts };
    drafts = {};
    const now = status.now === null ? 0 : Date.parse(status.now) / 1000;
    usePresent.setState({ ...shown, connection: 'live', status, now });
  };
}
