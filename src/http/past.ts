import type { Logger } from 'pino';
import type { Store } from '../../mapstore/store.ts';
import type { Config } from '../config.ts';
import type { Loop } from '../loop/loop.ts';

/** What the routes that look back are made from. */
export interface PastParts {
  readonly loop: Loop;
  readonly store: Store;
  readonly config: Config;
  readonly log: Logger;
  /** Aborts when the service stops. */
  readonly signal: AbortSignal;
}
