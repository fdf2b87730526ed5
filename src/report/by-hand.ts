import { existsSync } from 'node:fs';
import { Refusal } from '../../domain/refusal.ts';
import { holdsData } from '../../mapstore/backup.ts';
import type { Database } from '../../mapstore/database.ts';
import { readHead } from '../../mapstore/head.ts';
import { History } from '../../mapstore/history.ts';
import { fileOf, openDatabase } from '../../mapstore/open.ts';
import { Reports } from '../../mapstore/reports.ts';
import { termsIn } from '../../pipelines/archive/terms.ts';
import { daysOver } from '../../pipelines/report/over.ts';
import { catchUp } from '../archive/catch-up.ts';
import { claim } from '../archive/claim.ts';
import { archiveOf } from '../archive/place.ts';
import { lacksEarlier, refuseSplit } from '../archive/split.ts';
import { type Config, storeUrl } from '../config.ts';
import { type Made, makeReport } from './make.ts';

/**
 * Reports on some days, or else on the last that is over, whether or not the service runs. Where there is only an
 * archive, it makes no store.
 */
export async function reportByHand(
  config: Config,
  asked: readonly string[] | undefined,
  out: string,
): Promise<Made & { readonly stored: boolean }> {
  await using opened = new AsyncDisposableStack();
  const archive = opened.adopt(await archiveOf(config), (each) => each.close());
  const database = await storeOf(config, opened);
  if (database) {
    const { head } = await readHead(database);
    const history = new History(database);
    await refuseSplit(config, history, archive, head.stream);
    // A mistyped place would get only the last few commits, and their report would replace a whole one.
    if ((await archive.days()).length === 0 && (await lacksEarlier(history, archive, head.stream)))
      throw new Refusal(
        `the archive of network ${config.network} is empty, and the store's earlier commits are not held for it: see --archive`,
      );
    if (await claim(history, archive, 'other'))
      throw new Refusal(
        'the store is an older copy of the one that wrote the archive: start its service, which begins a new stream, and report after its first round',
      );
    await Array.fromAsync(catchUp(history, archive, head.batch));
  }
  const archived = await archive.days();
  if (archived.length === 0) {
    const hint = database
      ? 'its service has archived nothing yet'
      : 'there is no store either: see --data, --store, --archive and --network';
    throw new Refusal(`the archive of network ${config.network} is empty, and ${hint}`);
  }
  const days = asked ?? [(await daysOver(archive, await termsIn(archive))).at(-1) ?? archived[0]];
  const made = await makeReport(config, archive, days, out, database && new Reports(database));
  return { ...made, stored: database !== undefined };
}

async function storeOf(config: Config, opened: AsyncDisposableStack): Promise<Database | undefined> {
  const [url, { network }] = [storeUrl(config), config];
  const file = fileOf(url, network);
  if (file && !existsSync(file)) return;
  const database = opened.adopt(await openDatabase(url, { network, beside: true }), (each) => each.close());
  return (await holdsData(database)) ? database : undefined;
}
