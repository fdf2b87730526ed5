import type { OutletStatus } from '../../domain/api.ts';

/** Something that runs beside a leader's loop, and copies what it commits elsewhere. It never holds the loop up. */
export interface Outlet {
  status(): OutletStatus;
  /** Comes after the loop's last commit. It takes a moment at most, since the next leader may be waiting. */
  stop(): Promise<void>;
}
