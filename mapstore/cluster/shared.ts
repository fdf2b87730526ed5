import type { Database } from '../database.ts';
import { MEMBERS, NODES } from '../tables.ts';
import { CommitLog } from './commit-log.ts';
import { Inbox } from './inbox.ts';
import { Lease } from './lease.ts';
import { Roll } from './roll.ts';
import { SessionTable } from './sessions.ts';

/** The tables through which the nodes of a cluster work together. They have no other way of doing so. */
export interface Shared {
  readonly lease: Lease;
  readonly members: Roll;
  readonly nodes: Roll;
  readonly commits: CommitLog;
  readonly inbox: Inbox;
  readonly sessions: SessionTable;
}

export function sharedTables(database: Database): Shared {
  return {
    lease: new Lease(database),
    members: new Roll(database, MEMBERS),
    nodes: new Roll(database, NODES),
    commits: new CommitLog(database),
    inbox: new Inbox(database),
    sessions: new SessionTable(database),
  };
}
