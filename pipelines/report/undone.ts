// A store that is restored, promoted or put back goes on from a batch that it has. What has been committed since, in any
// stream, is undone, and its input may be applied again, so a report leaves it out.

import type { Term } from '../archive/terms.ts';

/**
 * The first undone batch of each stream that has any, from the archive's terms in order. The last term's line stands.
 * A new store undoes nothing, so the same goes for the last term from before that store was born, and so on.
 */
export function cutsAmong(terms: readonly Term[]): Map<string, number> {
  const cuts = new Map<string, number>();
  const cut = (stream: string, batch: number): unknown =>
    cuts.set(stream, Math.min(batch, cuts.get(stream) ?? Infinity));
  const standing = new Set<string>();
  let since = Infinity;
  for (const { stream, batch, began, born, line } of terms.toReversed()) {
    if (standing.has(stream)) continue;
    if (Math.max(began, born) >= since) {
      cut(stream, batch);
      continue;
    }
    since = born;
    for (const [index, [each]] of line.entries()) {
      standing.add(each);
      if (index + 1 < line.length) cut(each, line[index + 1][1]);
    }
  }
  return cuts;
}

/** The SQL condition that a record was not undone. */
export function standsSql(cuts: ReadonlyMap<string, number>): string {
  const conditions = Array.from(
    cuts,
    ([stream, batch]) => `(stream <> '${stream.replaceAll("'", "''")}' OR batch < ${batch})`,
  );
  return conditions.join(' AND ') || 'true';
}
