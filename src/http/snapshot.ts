import type { Health, Snapshot } from '../../domain/api.ts';
import type { Predicate } from '../../grid/predicate.ts';
import type { Loop } from '../loop/loop.ts';

export function snapshotOf(loop: Loop, feeds: Health['feeds'] = [], where?: Predicate): Snapshot {
  const { engine, head } = loop;
  const open = engine.conflicts.open.query(where).map(([, value]) => value);
  const report = engine.report(open, loop.now);
  const reason = feeds.flatMap(({ name, error }) => (error ? `Feed ${name}: ${error}.` : [])).join(' ');
  return {
    stream: head.stream,
    seq: head.written.conflicts,
    ...(loop.failure !== undefined && { stale: true }),
    ...report,
    unchecked: reason ? [...report.unchecked, { kind: 'silent-feed', reason }] : report.unchecked,
  };
}
