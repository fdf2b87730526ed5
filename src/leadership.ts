import type { Head, Store } from '../mapstore/store.ts';
import type { Fork } from '../mapstore/terms.ts';
import type { Input } from './loop/input.ts';
import type { Loop } from './loop/loop.ts';
import { InDoubt } from './loop/queue.ts';
import { reload } from './loop/reload.ts';
import { OPENING } from './opening.ts';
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
export function alone(loop: Loop, store: Store, head: Head, term: Term): Leadership {
  const { promise: failed, resolve: fail } = Promise.withResolvers<Error>();
  let renewing: Promise<void> | undefined;
  async function renew(fork?: Fork): Promise<void> {
    await term.end();
    await store.beginStream(loop.head, OPENING, fork);
    await reload(loop, store);
    await term.begin(loop.head);
  }
  const onFork = (fork?: Fork): void => {
    // What is shown meanwhile is shown again in the next term, if it still matters.
    renewing ??= renew(fork)
      .catch(fail)
      .finally(() => {
        renewing = undefined;
      });
  };
  loop.on('fatal', fail).on('fork', onFork);
  return {
    failed,
    start: () => term.begin(head),
    // No answer would be true of a command in doubt. Its connection is cut as the service ends.
    submit: (command) =>
      loop
        .submit(command)
        .catch((error) => (error instanceof InDoubt ? new Promise(() => {}) : Promise.reject(error))),
    noteDelivered: (address, command) => loop.commands.noteDelivered(address, command),
    catchUp: async () => {},
    async stop() {
      loop.off('fork', onFork);
      await renewing;
      await term.end();
    },
  };
}
