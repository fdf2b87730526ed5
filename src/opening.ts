import type { Change } from '../domain/conflict.ts';
import type { OpenConflict } from '../domain/conflict-maps.ts';
import type { Opening } from '../mapstore/backup.ts';

/** Folding the new stream from its first change gives the open conflicts, as it does in any other. */
export const OPENING: Opening = {
  map: 'conflicts',
  announce(open, stream, seq) {
    const { conflict } = open as OpenConflict;
    const change: Change = { stream, seq, change: 'opened', conflict };
    return { seq, key: conflict.id, value: JSON.stringify(change) };
  },
  renumber: (text, stream, seq) => ({
    seq,
    key: null,
    value: JSON.stringify({ ...JSON.parse(text), stream, seq }),
  }),
};
