import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Inbox } from '../../mapstore/cluster/inbox.ts';
import type { StoreError } from '../../mapstore/store.ts';
import { firstOutcome } from '../loop/commands.ts';
import type { CommandOrigin, Input } from '../loop/input.ts';
import type { Advance, Loop } from '../loop/loop.ts';

type Command = Pick<Input, 'events' | 'original'> & { readonly origin: CommandOrigin };

type Letter = Command | { readonly delivered: readonly [address: string, command: string] };

const LETTERS_AT_A_TIME = 50;
const RETRY_MILLISECONDS = 500;

/** A sender waits this long at most to find its command in this node's own grid. */
const APPLIED_WITHIN_MILLISECONDS = 3000;

/** Passes commands on through the store. They are safe once there, even if no node leads at that moment. */
export class Letters {
  readonly #inbox: Inbox;
  readonly #loop: Loop;
  readonly #awaited = new Map<string, () => void>();
  #closed = false;

  constructor(inbox: Inbox, loop: Loop) {
    this.#inbox = inbox;
    this.#loop = loop;
    loop.on('advance', ({ outcomes }: Advance) => {
      for (const { command } of outcomes) this.#awaited.get(command)?.();
    });
  }

  /** A command that is `inDoubt` may have been stored already, so it is never refused. */
  async send({ origin, events, original }: Input, inDoubt = false): Promise<void> {
    const { command } = origin as CommandOrigin;
    const applied = new Promise<void>((resolve) => this.#awaited.set(command, resolve));
    try {
      await this.#post({ origin: origin as CommandOrigin, events, original }, inDoubt);
      if (this.#closed) return;
      await Promise.race([applied, sleep(APPLIED_WITHIN_MILLISECONDS, undefined, { ref: false })]);
    } finally {
      this.#awaited.delete(command);
    }
  }

  /** This node's grid will move no further, so senders wait only for the store. */
  close(): void {
    this.#closed = true;
    for (const resolve of this.#awaited.values()) resolve();
  }

  /** If this is lost, the client gets that outcome once more. */
  sendDelivered(address: string, command: string): void {
    if (this.#loop.commands.owed.get(command)?.address !== address) return;
    this.#inbox.post(randomUUID(), { delivered: [address, command] } satisfies Letter).catch(() => {});
  }

  /** For the leader: stores what has been sent. Gives whether that was all. */
  async receive(): Promise<boolean> {
    const letters = await this.#inbox.oldest<Letter>(LETTERS_AT_A_TIME);
    const receivedMilliseconds = performance.now();
    // All must be settled before the inbox is read again, or one would be queued twice.
    const stored = await Promise.allSettled(
      letters.map(([id, letter]) => {
        if ('delivered' in letter) this.#loop.commands.noteDelivered(...letter.delivered);
        return this.#loop.submit({ origin: {}, events: [], ...letter, letter: id, receivedMilliseconds });
      }),
    );
    return letters.length < LETTERS_AT_A_TIME && stored.every(({ status }) => status === 'fulfilled');
  }

  /** Until it knows whether a commit went through, the sender keeps waiting. */
  async #post(letter: Command, wasInDoubt: boolean): Promise<void> {
    const { origin } = letter;
    const first = { outcome: JSON.stringify(firstOutcome(origin)), storedAt: this.#loop.storeTime };
    for (let inDoubt = wasInDoubt; ; await sleep(RETRY_MILLISECONDS, undefined, { ref: false })) {
      try {
        return await this.#inbox.post(origin.command, letter, first);
      } catch (error) {
        inDoubt ||= (error as StoreError).kind === 'in-doubt';
        if (!inDoubt) throw error;
      }
    }
  }
}
