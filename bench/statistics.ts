/** One run's figures. */
export interface Figures {
  readonly eventsPerSecond: number;
  readonly p50Milliseconds: number;
  readonly p99Milliseconds: number;
  readonly planSeconds: number;
  readonly peakMegabytes: number;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** The median, with the range. */
export function summary(values: readonly number[]): string {
  const [median, least, most] = [0.5, 0, 1].map((share) => digits.format(percentile(values, share)));
  return values.length > 1 ? `${median} (${least}–${most})` : median;
}
