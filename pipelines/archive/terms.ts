import type { Archive } from './archive.ts';

/** The body of a `term` record. It is written before any other record of a leader's term, and says where that came from. */
export interface Term {
  readonly id: string;
  readonly stream: string;
  /** Its first. */
  readonly batch: number;
  /** When it began, and when its store's very first term did, in milliseconds on the wall clock. */
  readonly began: number;
  readonly born: number;
  /** The streams that led to it, each with its first batch. Its own is the last. */
  readonly line: readonly (readonly [stream: string, batch: number])[];
  /** Rises with each term that a leader gives the archive. No clock has to be right for that. */
  readonly rank: number;
}

/** In the order in which the archive got them. */
export async function termsIn(archive: Archive): Promise<Term[]> {
  const terms: Term[] = [];
  for (const day of await archive.days())
    for await (const page of archive.read({ day, kind: 'term' }))
      for (const { body } of page) terms.push(JSON.parse(body as string));
  return terms.sort((a, b) => a.rank - b.rank || a.began - b.began);
}
