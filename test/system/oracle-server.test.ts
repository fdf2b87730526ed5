import { setTimeout } from 'node:timers/promises';
import { describe } from 'vitest';
import { once } from '../../mapstore/database.ts';
import { migrate } from '../../mapstore/migrations.ts';
import { MIGRATIONS, TABLES } from '../../mapstore/tables.ts';
import { behindTheStore } from '../mapstore/batches.ts';
import { storeContract } from '../mapstore/contract.ts';

const url = process.env.OMLOOP_TEST_ORACLE;

/** Oracle refuses a read-only transaction on a table that was made in the last few seconds (ORA-01466). */
const SETTLE_MILLISECONDS = 4000;

describe.skipIf(!url)('on the Oracle schema in OMLOOP_TEST_ORACLE, whose Omloop tables are dropped', () => {
  storeContract(async () => {
    await behindTheStore(url, async (database) => {
      for (const { name } of [MIGRATIONS, ...TABLES]) {
        const found = await database.read(database.dialect.findTable, [name]);
        if (found.length > 0) await database.write([once(`DROP TABLE ${name} PURGE`)]);
      }
      await migrate(database);
    });
    await setTimeout(SETTLE_MILLISECONDS);
    return url;
  });
});
