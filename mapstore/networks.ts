import type { Database, Statement } from './database.ts';

/** The network whose tables, topics and routes are those of a service with only one. */
export const DEFAULT_NETWORK = 'default';

/** The same database, in which `omloop_head` is `omloop_NETWORK_head`, and so on. The name must be safe in SQL. */
export function ofNetwork(database: Database, network: string): Database {
  if (network === DEFAULT_NETWORK) return database;
  const own = (sql: string): string => sql.replaceAll('omloop_', `omloop_${network.replaceAll('-', '_')}_`);
  const all = (statements: readonly Statement[]): Statement[] =>
    statements.map((each) => ({ ...each, sql: own(each.sql) }));
  async function* inSteps(steps: AsyncIterable<readonly Statement[]>): AsyncIterable<Statement[]> {
    for await (const step of steps) yield all(step);
  }
  return {
    dialect: database.dialect,
    isServer: database.isServer,
    write: (statements) => database.write(all(statements)),
    change: (sql, values) => database.change(own(sql), values),
    load: (steps) => database.load(inSteps(steps)),
    read: (sql, values) => database.read(own(sql), values),
    snapshot: (queries) => database.snapshot(queries.map(own)),
    close: () => database.close(),
  };
}
