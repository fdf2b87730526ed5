import { constants, setPriority } from 'node:os';

const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;

/** Lets detection go before a process, and all else too if nobody waits for it. On Linux, 0 is this thread. */
export function lower(pid: number | undefined, { isAwaited = true } = {}): void {
  try {
    if (pid !== undefined) setPriority(pid, isAwaited ? PRIORITY_BELOW_NORMAL : PRIORITY_LOW);
  } catch {
    // It has ended already, or the service itself runs lower still.
  }
}
