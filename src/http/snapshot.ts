import type { Snapshot } from '../../domain/api.ts';
import type { Predicate } from '../../grid/predicate.ts';
import type { Loop } from '../loop/loop.ts';

export function snapshotOf(loop: Loop, where?: Predicate): Snapshot {
  const { engine, head } = loop;
  const open = engine.conflicts.open.query(where).map(([, value]) => value);
  return {
    stream: head.stream,
    seq: head.written.conflicts,
    ...(loop.failure !== undefined && { stale: true }),
    ...engine.report(open, loop.now),
  };
}
