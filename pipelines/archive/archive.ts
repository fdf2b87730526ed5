import type { ArchiveRecord, RecordKind } from './record.ts';

/** The records of one day and kind that meet all that is given. */
export interface Selection {
  readonly day: string;
  readonly kind: RecordKind;
  readonly stream?: string;
  /** Both inclusive. */
  readonly fromBatch?: number;
  readonly toBatch?: number;
  readonly trip?: string;
  readonly unit?: string;
  readonly conflict?: string;
  /** Leaves out `body` and `raw`. */
  readonly brief?: boolean;
}

/** One network's history. A failure is an `Error` whose message an operator can act on, and holds no password. */
export interface Archive {
  /**
   * Resolves once all is durable. Those of one day, kind and stream come in order of batch and index, from the first
   * that may be missing. One that is written again, by this process or by another at the same time, is kept once.
   * After a failure any of them may have been kept.
   */
  write(records: readonly ArchiveRecord[]): Promise<void>;
  /** In order. */
  days(): Promise<string[]>;
  /** In order of stream, batch and index, in pages of bounded size. */
  read(selection: Selection): AsyncIterable<ArchiveRecord[]>;
  dropBefore(day: string): Promise<void>;
  /** Joins the many small files of the days before one, where there are files. It changes no record. */
  mergeBefore?(day: string): Promise<void>;
  close(): Promise<void>;
}
