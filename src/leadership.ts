import type { Head } from '../mapstore/store.ts';
import type { Input } from './loop/input.ts';
import type { Loop } from './loop/loop.ts';
import { InDoubt } from './loop/queue.ts';
import type { Term } from './term.ts';

/** How what clients send reaches the loop that leads, on this node or another. */
export interface Leadership {
  /** Resolves with a fault that the service cannot recover from. */
  readonly failed: Promise<Error>;
  /** `url` is where it listens. */
  start(url: string): Promise<void>;
  /** Resolves once a command is stored. If it throws `Unavailable`, nothing of it applies. */
  submit(command: Input): Promise<void>;
  noteDelivered(address: string, command: string): void;
  /** Resolves when the grid has all that was committed before the call, or cannot get it. */
  catchUp(): Promise<void>;
  stop(): Promise<void>;
}

/** The only node of a store that cannot be shared. */
export function alone(loop: Loop, head: Head, term: Term): Leadership {
  return {
    failed: new Promise((resolve) => loop.on('fatal', resolve)),
    start: () => term.begin(head),
    // No answer would be true of a command in doubt. Its connection is cut as the service ends.
    submit: (command) =>
      loop
        .submit(command)
        .catch((error) => (error instanceof InDoubt ? new Promise(() => {}) : Promise.reject(error))),
    noteDelivered: (address, command) => loop.commands.noteDelivered(address, command),
    catchUp: async () => {},
    stop: () => term.end(),
  };
}
