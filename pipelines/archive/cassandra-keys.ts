// Where a record lies. That follows from the record alone, so a repeated write lands in the same partition.
// None of these numbers can change while an archive exists.

import type { RecordKind } from './record.ts';

/** A partition holds one span of batches and one band of indexes: 16,384 records at most, however large the commits. */
const SPAN_BATCHES = 256;
export const BAND_INDEXES = 64;

/** A volume is one partition of the directory. */
const VOLUME_SPANS = 4096;

/** One day, kind and stream, for about a million batches. */
export interface Volume {
  readonly day: string;
  readonly kind: RecordKind;
  readonly stream: string;
  readonly volume: number;
}

export const spanOf = (batch: number): number => Math.floor(batch / SPAN_BATCHES);
export const bandOf = (index: number): number => Math.floor(index / BAND_INDEXES);
export const volumeOf = (span: number): number => Math.floor(span / VOLUME_SPANS);

export const volumeKey = (network: string, { day, kind, stream, volume }: Volume): string =>
  `${network}/${day}/${kind}/${stream}/${volume}`;
export const partitionKey = (volume: string, span: number, band: number): string =>
  `${volume}/${span}/${band}`;
export const largeKey = (partition: string, batch: number, index: number): string =>
  `${partition}/${batch}/${index}`;
