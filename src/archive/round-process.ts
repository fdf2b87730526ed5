// The process that does one round of an `Archiver`.

import { once } from 'node:events';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { storeUrl } from '../config.ts';
import { archiveOf } from './place.ts';
import { doRound, type Notice, type Round } from './round.ts';

function tell(notice: Notice): Promise<unknown> {
  return new Promise((resolve) => process.send?.(notice, undefined, undefined, resolve));
}

// With its service gone, it ends at once: `exit` would wait for a query that is under way.
const end = (): boolean => process.kill(process.pid, 'SIGKILL');
if (!process.connected) end();
process.on('disconnect', end);

const [round] = (await once(process, 'message')) as [Round];
try {
  const { config } = round;
  const archive = await archiveOf(config);
  const database = await openDatabase(storeUrl(config), { network: config.network, readonly: true });
  for await (const notice of doRound(round, new History(database), archive)) await tell(notice);
  await Promise.all([archive.close(), database.close()]);
} catch (error) {
  await tell({ error: (error as Error).message });
}
process.exit();
