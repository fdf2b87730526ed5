import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '../../domain/refusal.ts';
import { type Database, once, type Statement } from '../../mapstore/database.ts';
import { createTable } from '../../mapstore/migrations.ts';
import { type ColumnType, type Table, table } from '../../mapstore/tables.ts';
import type { Sink } from '../../pipelines/stages/index.ts';
import { rowsOf } from './sql-rows.ts';

/** A `time` is given in seconds since 1970, and kept to the second. */
export type SqlColumns<Item> = { readonly [Field in keyof Item]?: 'text' | 'integer' | 'real' | 'time' };

const CHECKPOINTS = table('omloop_checkpoints', { pipeline: 'word' }, { holder: 'word', body: 'bytes' });

/** These two keep a transaction short, since a service on SQLite cannot commit meanwhile. */
const TRANSACTION_ROWS = 25_000;
const MAX_SQLITE_CHECKPOINT_BYTES = 32 * 2 ** 20;
const BETWEEN_MILLISECONDS = 100;

/**
 * A row for each record in the store's table `omloop_pipeline_NAME`, which it makes. A record replaces the row with its
 * keys. The checkpoint is in the store too.
 */
export function sqlTable<Item extends object>(
  name: string,
  keys: NoInfer<SqlColumns<Item>>,
  others: NoInfer<SqlColumns<Item>>,
): Sink<Item> {
  const made = table(`omloop_pipeline_${name}`, typesOf(keys, 'word'), typesOf(others, 'name'));
  const unfit = [name, ...made.columns].find((word) => !/^[a-z][a-z0-9_]{0,29}$/i.test(word));
  if (unfit !== undefined) throw new Refusal(`"${unfit}" must be up to 30 letters, digits and underscores`);
  if (made.keys.length === 0 || made.keys.length === made.columns.length)
    throw new Refusal(`table ${name} needs a key and another column`);
  const target = { ...made, name: made.name.toLowerCase() };

  return {
    name: `table ${target.name}`,
    transactional: true,
    async open({ store, network, file, setAside }) {
      if (!store) throw new Refusal(`table ${name} needs a store, and none is given`);
      const { openDatabase } = await import('../../mapstore/open.ts');
      const database = await openDatabase(store, { network, beside: true });
      try {
        await provide(database, target);
        const claim = file && (await claimCheckpoint(database, file.name));
        return {
          checkpoint: claim?.checkpoint,
          async write(records, checkpoint) {
            const saving = (checkpoint && claim?.save(checkpoint)) ?? [];
            const rows = rowsOf(records, target, setAside);
            const upsert = (): Statement[] => [
              ...(claim?.fence ?? []),
              ...database.dialect.upsert(target, rows.splice(0, TRANSACTION_ROWS)),
            ];
            for (; rows.length > TRANSACTION_ROWS; await setTimeout(BETWEEN_MILLISECONDS))
              await database.write(upsert());
            await database.write([...upsert(), ...saving]);
          },
          close: () => database.close(),
        };
      } catch (error) {
        await database.close();
        throw error;
      }
    },
  };
}

function typesOf(columns: object, text: ColumnType): Record<string, ColumnType> {
  return Object.fromEntries(
    Object.entries(columns).map(([column, type]) => {
      if (!['text', 'integer', 'real', 'time'].includes(type))
        throw new Refusal(`column ${column} must be text, integer, real or time`);
      return [column, type === 'text' ? text : type];
    }),
  );
}

async function provide(database: Database, wanted: Table): Promise<void> {
  const { dialect } = database;
  const exists = async (): Promise<boolean> =>
    (await database.read(dialect.findTable(wanted.name))).length > 0;
  if (await exists()) {
    await database.read(`SELECT ${wanted.columns} FROM ${wanted.name} WHERE 1 = 0`).catch((error) => {
      throw new Refusal(
        `table ${wanted.name} is there with other columns, so drop it or use another name: ${error.message}`,
      );
    });
    return;
  }
  await database.write([once(dialect.create(createTable(wanted, dialect)))]).catch(async (error) => {
    // Another pipeline may have made it just now.
    if (!(await exists())) throw new Refusal(`cannot make table ${wanted.name}: ${error.message}`);
  });
}

interface Claim {
  readonly checkpoint: Uint8Array | undefined;
  /** Fails a transaction once another run has claimed the name. */
  readonly fence: Statement[];
  save(checkpoint: Uint8Array): Statement[];
}

async function claimCheckpoint(database: Database, pipeline: string): Promise<Claim> {
  const { dialect } = database;
  const holder = randomUUID();
  await provide(database, CHECKPOINTS);
  const claimed = await database.change('UPDATE omloop_checkpoints SET holder = ? WHERE pipeline = ?', [
    holder,
    pipeline,
  ]);
  if (claimed === 0) await database.write(dialect.insert(CHECKPOINTS, [[pipeline, holder, null]]));
  const [[body]] = await database.read<[Uint8Array | null]>(
    'SELECT body FROM omloop_checkpoints WHERE pipeline = ?',
    [pipeline],
  );
  const held = 'UPDATE omloop_checkpoints SET holder = holder WHERE pipeline = ? AND holder = ?';
  return {
    checkpoint: body ?? undefined,
    fence: [{ ...once(held, pipeline, holder), fence: true }],
    save(checkpoint) {
      if (!database.isServer && checkpoint.length > MAX_SQLITE_CHECKPOINT_BYTES)
        throw new Refusal(
          `on SQLite a pipeline's state may be ${MAX_SQLITE_CHECKPOINT_BYTES / 2 ** 20} MiB at most`,
        );
      return dialect.upsert(CHECKPOINTS, [[pipeline, holder, checkpoint]]);
    },
  };
}
