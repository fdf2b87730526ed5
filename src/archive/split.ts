import { Refusal } from '../../domain/refusal.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import type { History } from '../../mapstore/history.ts';
import { sqlitePath } from '../../mapstore/sqlite-path.ts';
import type { Archive } from '../../pipelines/archive/archive.ts';
import { type Config, storeUrl } from '../config.ts';

/** Nodes that share a store each have a default folder of their own. Using two would split the history in silence. */
export async function refuseSplit(
  config: Config,
  history: History,
  archive: Archive,
  stream: string,
): Promise<void> {
  if (config.archive !== undefined || sqlitePath(storeUrl(config))) return;
  if (!(await lacksEarlier(history, archive, stream))) return;
  throw new Refusal(
    "this node's default archive lacks the store's earlier commits, which another node may have: give every node the same --archive",
  );
}

/** Whether the last commit of a stream that the store no longer holds for an archive is missing from this one. */
export async function lacksEarlier(history: History, archive: Archive, stream: string): Promise<boolean> {
  const last = await history.lastReleased();
  if (!last || packr.unpack(last.journal)[0].stream !== stream) return false;
  const commit = { kind: 'commit', stream, fromBatch: last.batch, toBatch: last.batch, brief: true } as const;
  for (const day of (await archive.days()).reverse())
    for await (const page of archive.read({ ...commit, day })) if (page.length > 0) return false;
  return true;
}
