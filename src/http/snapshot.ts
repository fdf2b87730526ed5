import type { Health, Snapshot } from '../../domain/api.ts';
import type { Omission } from '../../domain/unchecked.ts';
import type { Predicate } from '../../grid/predicate.ts';
import type { Loop } from '../loop/loop.ts';

export function snapshotOf(loop: Loop, feeds: Health['feeds'] = [], where?: Predicate): Snapshot {
  const { engine } = loop;
  const open = engine.conflicts.open.query(where).map(([, value]) => value);
  const { conflicts, planFindings, unchecked } = engine.report(open, loop.now);
  const silent = silentFeeds(feeds).map(({ kind, reason }) => ({ kind, reason: reason.en }));
  return { ...qualifiersOf(loop), conflicts, planFindings, unchecked: [...unchecked, ...silent] };
}

/** Where in history the grid stands. */
export function qualifiersOf({ engine, head, stale, now }: Loop): Omit<Snapshot, 'conflicts' | 'unchecked'> {
  return {
    stream: head.stream,
    seq: head.written.conflicts,
    ...(stale !== undefined && { stale: true }),
    now: now === 0 ? null : engine.iso(now),
    input: engine.input,
  };
}

export function silentFeeds(feeds: Health['feeds']): Omission[] {
  const reason = feeds.flatMap(({ name, error }) => (error ? `Feed ${name}: ${error}.` : [])).join(' ');
  return reason ? [{ kind: 'silent-feed', reason: { en: reason, nl: reason } }] : [];
}
