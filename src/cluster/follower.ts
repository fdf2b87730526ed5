import type { CommitLog } from '../../mapstore/cluster/commit-log.ts';
import type { Head, Store } from '../../mapstore/store.ts';
import type { Loop } from '../loop/loop.ts';
import { goOnFrom, PAGE_COMMITS, reload } from '../loop/reload.ts';

/** Adopts the leader's commits until the grid has reached a head that the store was seen to have. */
export async function follow(loop: Loop, store: Store, log: CommitLog, seen: Head): Promise<void> {
  while (loop.head.stream !== seen.stream || loop.head.batch < seen.batch) {
    const commits = await log.after(loop.head.batch, PAGE_COMMITS, loop.durable);
    if (commits.length === 0 || !goOnFrom(loop.head, commits)) return reload(loop, store);
    loop.adopt(
      commits[commits.length - 1].head,
      commits.flatMap(({ writes }) => writes),
    );
    loop.emit('advance', {
      changes: commits.flatMap(({ changes }) => changes),
      outcomes: commits.flatMap(({ commands }) => commands.map(({ outcome }) => JSON.parse(outcome))),
    });
  }
}
