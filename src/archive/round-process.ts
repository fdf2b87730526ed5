// The process that does one round of an `Archiver`.

import { once } from 'node:events';
import { addDays, toIso } from '../../domain/time.ts';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { storeUrl } from '../config.ts';
import type { Notice, Round } from '../outlets/archiver.ts';
import { reportDaily } from '../report/daily.ts';
import { catchUp } from './catch-up.ts';
import { archiveOf } from './place.ts';
import { snapshotIfDue } from './snapshots.ts';

function tell(notice: Notice): Promise<unknown> {
  return new Promise((resolve) => process.send?.(notice, undefined, undefined, resolve));
}

async function doRound({ config, leader, batch, now }: Round): Promise<void> {
  const archive = await archiveOf(config);
  const history = new History(
    await openDatabase(storeUrl(config), { network: config.network, readonly: true }),
  );
  for await (const reached of catchUp(history, archive, batch)) await tell({ reached });
  if (now > 0) {
    const today = toIso(now, leader.offset).slice(0, 10);
    await snapshotIfDue(history, archive, leader, today, now);
    await reportDaily(config, archive, today);
    if (config.archiveDays !== undefined) await archive.dropBefore(addDays(today, -config.archiveDays));
  }
  await archive.close();
}

process.on('disconnect', () => process.exit(1));
const [round] = await once(process, 'message');
await doRound(round).catch(({ message }: Error) => tell({ error: message }));
process.exit();
