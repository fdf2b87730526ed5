import type { Figures } from '../../domain/figures.ts';
import { DAY, HOUR, type Seconds } from '../../domain/time.ts';
import type { History } from '../../mapstore/history.ts';
import type { ArchiveRecord } from '../../pipelines/archive/record.ts';
import { firstQuarter, type Quarters, tallying } from '../../pipelines/figures/quarters.ts';
import { figuresOf } from '../../pipelines/figures/summary.ts';
import type { Source } from '../../pipelines/stages/index.ts';
import { recordsIn } from '../archive/catch-up.ts';

/** Where the service stands, after a commit. */
export interface Standing {
  readonly stream: string;
  readonly batch: number;
  /** 0 while an event clock is not set. */
  readonly now: Seconds;
  readonly offset: Seconds;
}

/** The last day of a journal, counted. It reads each commit once, and holds the same whenever it began. */
export class Ledger {
  /** It keeps no more than the journal does, or a restart would change the figures. */
  readonly #span: Seconds;
  readonly #quarters: Quarters = new Map();
  #at: Standing = { stream: '', batch: 0, now: 0, offset: 0 };

  constructor(retention: Seconds) {
    this.#span = Math.min(DAY, retention);
  }

  /** If it fails, it can be called again. */
  async follow(history: History, to: Standing): Promise<void> {
    if (to.now === 0) return this.#forget();
    const horizon = firstQuarter(to.now, this.#span);
    const { stream, batch, now } = this.#at;
    // History has changed, or the clock has been set back to windows that are gone.
    if (to.stream !== stream || to.batch < batch || horizon < firstQuarter(now, this.#span)) this.#forget();
    if (to.batch > this.#at.batch) {
      const after = Math.max(this.#at.batch, await history.batchBefore(horizon));
      await tallying(journalOf(history, after, to.batch), this.#quarters).run();
    }
    for (const start of this.#quarters.keys()) if (start < horizon) this.#quarters.delete(start);
    this.#at = to;
  }

  figures(hours: number): Figures {
    return figuresOf(this.#quarters, Math.min(hours * HOUR, this.#span), this.#at.now, this.#at.offset);
  }

  #forget(): void {
    this.#quarters.clear();
    this.#at = { ...this.#at, batch: 0, now: 0 };
  }
}

/** It stops at a batch, so that the figures are those of one moment however fast the journal grows. */
function journalOf(history: History, after: number, upTo: number): Source<ArchiveRecord> {
  return {
    name: 'journal',
    finite: true,
    async *read() {
      for await (const [records, last] of recordsIn(history.journal(after))) {
        yield { records: records.filter(({ batch }) => batch <= upTo) };
        if (last >= upTo) return;
      }
    },
  };
}
