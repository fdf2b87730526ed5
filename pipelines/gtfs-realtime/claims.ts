import { hash } from 'node:crypto';
import type { Event } from '../../domain/events/schemas.ts';
import { type Seconds, toIso } from '../../domain/time.ts';

export interface Stamp {
  readonly at: Seconds;
  readonly source: string;
}

/** An event without its stamp. */
export type Claim = Event extends infer Each ? (Each extends Event ? Omit<Each, 'at'> : never) : never;

export function stamped(claim: Claim, { at, source }: Stamp): Event {
  return { ...claim, at: toIso(at), source };
}

/**
 * The events that make these claims the ones in force. An event's id starts with a digest of what it says,
 * so a claim that stands is not made again, and one that is no longer made is retracted unless it is `kept`.
 */
export function restate(
  claims: readonly Claim[],
  standing: readonly { readonly id?: string; readonly kept: boolean }[],
  stamp: Stamp,
): Event[] {
  const digestOf = (claim: Claim): string =>
    hash('sha256', JSON.stringify([stamp.source, claim])).slice(0, 24);
  const made = new Map(claims.map((claim) => [digestOf(claim), claim]));
  const digests = standing.map(({ id = '' }) => id.split('@')[0]);
  const known = new Set(digests);
  return [
    ...standing.flatMap(({ id, kept }, index) =>
      !id || kept || made.has(digests[index]) ? [] : stamped({ type: 'event.retracted', event: id }, stamp),
    ),
    ...[...made].flatMap(([digest, claim]) =>
      known.has(digest) ? [] : stamped({ ...claim, id: `${digest}@${stamp.at}` }, stamp),
    ),
  ];
}
