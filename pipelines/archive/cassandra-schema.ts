import { hash } from 'node:crypto';
import { Refusal } from '../../domain/refusal.ts';
import type { Session } from './cassandra-session.ts';

/** Each table but the last lists the partitions of the next. `cassandra-keys.ts` makes their keys. */
const TABLES = {
  days: 'network text, day text, kind text, stream text, volume int, PRIMARY KEY (network, day, kind, stream, volume)',
  partitions: 'volume text, span bigint, band int, PRIMARY KEY (volume, span, band)',
  records: `partition text, "batch" bigint, first int, last int, details blob, subjects frozen<list<text>>,
    contents blob, large frozen<map<int, int>>, PRIMARY KEY (partition, "batch", first, last)`,
  large: 'record text, part int, bytes blob, PRIMARY KEY (record, part)',
};

const DEFAULT_COPIES = 3;

/** Makes the keyspace and the tables that are missing. It needs no right to do so if none is. */
export async function prepareSchema(session: Session): Promise<void> {
  const { keyspace, datacenter } = session.settings;
  const about = (what: string) => session.run(`SELECT ${what} WHERE keyspace_name = ?`, keyspace);
  const [found] = await about('replication FROM system_schema.keyspaces');
  if (!found) await session.run(`CREATE KEYSPACE IF NOT EXISTS "${keyspace}" WITH ${replicationOf(session)}`);
  else if (/NetworkTopologyStrategy$/.test(found.replication.class) && !Number(found.replication[datacenter]))
    throw new Refusal(
      `the keyspace ${keyspace} keeps no copy in ${datacenter}: name another datacenter, or alter the keyspace`,
    );

  const made = (await about('table_name FROM system_schema.tables')).map((row) => row.table_name);
  for (const [name, columns] of Object.entries(TABLES)) {
    if (made.includes(`omloop_${name}`)) continue;
    const table = session.table(name);
    await session.run(`CREATE TABLE IF NOT EXISTS ${table} (${columns}) WITH ID = '${idOf(table)}'`);
  }
}

function replicationOf(session: Session): string {
  const copies =
    session.settings.replication ??
    Map.groupBy(session.datacenters(), (name) => name)
      .entries()
      .map(([name, nodes]) => [name, Math.min(DEFAULT_COPIES, nodes.length)] as const);
  const entries = Array.from(copies, ([name, count]) => `'${name.replaceAll("'", "''")}': ${count}`);
  return `replication = {'class': 'NetworkTopologyStrategy', ${entries}}`;
}

/** Two nodes that are asked for a table at the same moment would otherwise make two, and lose one's rows. */
function idOf(table: string): string {
  return hash('sha256', table).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
