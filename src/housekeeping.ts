import type { Logger } from 'pino';
import { DAY, MINUTE } from '../domain/time.ts';
import type { Store } from '../mapstore/store.ts';
import type { Config } from './config.ts';
import type { Commit, Loop } from './loop/loop.ts';

const DEAD_LETTER_RETENTION = 30 * DAY;

/** On the service's own clock, so that a replay of months stays as small as a live service. */
const PRUNE_EVERY = 10 * MINUTE;

/** A follower that is further behind than this reads the whole store again. */
const COMMITS_KEPT_MILLISECONDS = 120_000;

/** Dead letters are logged at most this often, so that a broken feed cannot flood the log. */
const LOG_EVERY_MILLISECONDS = 1000;

/** Wakes the loop for the clock, and prunes the store. Gives the function that stops both. */
export function keepHouse(loop: Loop, store: Store, config: Config, log: Logger): () => void {
  const warn = (error: Error): void => log.warn({ reason: error.message }, 'cannot prune the store');
  let prunedAt = 0;
  const prune = ({ batch }: Commit): void => {
    const { storedAt } = batch;
    if (Math.abs(storedAt - prunedAt) < PRUNE_EVERY) return;
    prunedAt = storedAt;
    // An event clock that is not set says nothing of what is old.
    if (loop.engine.now === 0) return;
    const { written, published } = loop.head;
    const delivered = config.kafka.length > 0 ? published : written;
    store
      .prune({
        history: storedAt - config.retention,
        deadLetters: storedAt - DEAD_LETTER_RETENTION,
        delivered,
        archives: config.archive !== 'off',
      })
      .catch(warn);
  };
  const marks = [0, loop.head.batch];
  const dropCommits = (): void => {
    marks.push(loop.head.batch);
    store.shared?.commits.dropUpTo(marks.shift() as number).catch(warn);
  };
  const timers = [
    setInterval(() => loop.wake(), 250),
    setInterval(dropCommits, COMMITS_KEPT_MILLISECONDS / 2),
  ];
  loop.on('commit', prune);
  return () => {
    for (const timer of timers) clearInterval(timer);
    loop.off('commit', prune);
  };
}

/** Tells the operator of dead letters, and of the store failing, recovering or having been put back. */
export function logLoop(loop: Loop, log: Logger): void {
  let failing = false;
  let loggedAt = -Infinity;
  loop.on('setback', ({ message }) => {
    if (!failing) log.error({ reason: message }, 'the store is not available; input is paused');
    failing = true;
  });
  loop.on('fork', (fork) =>
    log.error(
      fork ?? {},
      `the store is an older copy of the one that wrote ${fork ? 'the archive' : 'to Kafka'}, so a new stream begins`,
    ),
  );
  loop.on('commit', ({ draft, batch }) => {
    if (failing) log.info('the store is available again');
    failing = false;
    const [first] = draft.deadLetters;
    if (!first || performance.now() - loggedAt < LOG_EVERY_MILLISECONDS) return;
    loggedAt = performance.now();
    log.warn(
      { origin: first.origin, reason: first.reason, total: batch.head.written['dead-letters'] },
      'dead letter',
    );
  });
}
