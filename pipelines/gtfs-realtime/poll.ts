import { hash } from 'node:crypto';
import { Refusal } from '../../domain/refusal.ts';
import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import { pause } from '../pause.ts';
import { download, FeedUnavailable, feedRequest, type Validators } from './download.ts';
import { decodeFeed, type Feed } from './feed.ts';

const LONGEST_BACK_OFF = 5 * MINUTE;
const LONGEST_RETRY_AFTER = HOUR;
const FURTHEST_AHEAD = 5 * MINUTE;

export interface PollOptions {
  readonly headers?: Record<string, string>;
  readonly intervalSeconds: Seconds;
  /** For a whole request, with its redirects and body. */
  readonly timeoutSeconds: Seconds;
  readonly signal: AbortSignal;
  /** The next poll waits for it. If it fails, the snapshot is offered again. */
  onFeed(feed: Feed, bytes: Uint8Array): Promise<void>;
  /** Its message holds no part of the URL but the host, and no header. */
  onError(error: Error): void;
}

/**
 * A name such as `api.example.org/trip-updates#1f0c9a2e`. Keys are also put in paths, so only a last
 * segment of plain words is shown. The hash tells apart URLs that differ in what is hidden.
 */
export function feedName(url: string): string {
  const { host, pathname, search } = feedRequest(url).url;
  const last = pathname.split('/').findLast(Boolean) ?? '';
  const shown = /^(?:[A-Z]?[a-z]{1,12}(?![a-z])[-_.]?){1,4}$/.test(last) ? `/${last}` : '';
  return `${host.slice(0, 150)}${shown}#${hash('sha256', pathname + search).slice(0, 8)}`;
}

/** Polls until `signal` aborts. Rejects only with a {@link Refusal}, at once, for a bad URL or header. */
export async function pollFeed(url: string, options: PollOptions): Promise<void> {
  const { signal, intervalSeconds, timeoutSeconds } = options;
  const request = feedRequest(url, options.headers);
  let validators: Validators = {};
  let newest: Seconds = 0;
  let failures = 0;

  async function poll(): Promise<void> {
    const reply = await download(request, validators, timeoutSeconds, signal);
    if (!reply) return;
    const feed = decodeFeed(reply.bytes);
    // Taking a snapshot from the future would shut out every true one until then.
    if (feed.timestamp !== undefined && feed.timestamp > Date.now() / 1000 + FURTHEST_AHEAD) {
      throw new Refusal(`the snapshot is stamped over ${FURTHEST_AHEAD / MINUTE} minutes ahead of the clock`);
    }
    if (feed.timestamp === undefined || feed.timestamp > newest) await options.onFeed(feed, reply.bytes);
    newest = Math.max(newest, feed.timestamp ?? 0);
    validators = reply.validators;
  }

  while (!signal.aborted) {
    let wait = intervalSeconds;
    try {
      await poll();
      failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      failures++;
      wait = retryWait(intervalSeconds, failures, error instanceof FeedUnavailable ? error.retryAfter : 0);
      options.onError(error as Error);
    }
    await pause(wait * 1000, signal);
  }
}

/** Doubles with each failure in a row, and is never less than the server asked for. */
export function retryWait(interval: Seconds, failures: number, retryAfter: Seconds): Seconds {
  const backOff = Math.min(interval * 2 ** failures, LONGEST_BACK_OFF);
  return Math.max(interval, backOff, Math.min(retryAfter, LONGEST_RETRY_AFTER));
}
