import type { ChildProcess } from 'node:child_process';
import { constants, setPriority } from 'node:os';

/** Lets detection go before a child process. */
export function lower({ pid }: ChildProcess): void {
  try {
    setPriority(pid as number, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or the service itself runs lower still.
  }
}
