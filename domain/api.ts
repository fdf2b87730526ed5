// What the service tells its clients. These are types alone, so that the dashboard can share them.

import type { Change, Conflict, Report } from './conflict.ts';

export interface Snapshot extends Report {
  readonly stream: string;
  /** The last change that it holds. */
  readonly seq: number;
  /** The store is down or no node leads, so events since the last commit are not in it. */
  readonly stale?: true;
}

/** What some events did, or would do. */
export interface Effect {
  readonly opened: readonly Conflict[];
  readonly updated: readonly Conflict[];
  readonly closed: readonly Conflict[];
  /** Why each rejected event was rejected. */
  readonly rejected: readonly string[];
  /** What the waiting events wait for. */
  readonly waiting: readonly string[];
}

export interface CommandOutcome extends Effect {
  readonly command: string;
  readonly client?: string;
  /** Who posted it, where the service has a sign-in. */
  readonly by?: string;
  /** `rejected` if any event was, and `superseded` if none changed anything. */
  readonly status: 'pending' | 'applied' | 'superseded' | 'rejected';
}

export type StreamMessage =
  | ({ readonly type: 'snapshot' } & Snapshot)
  | ({ readonly type: 'change' } & Change)
  | ({ readonly type: 'outcome' } & CommandOutcome);

export interface DeadLetter {
  readonly stream: string;
  readonly seq: number;
  readonly at: string;
  /** A topic, partition and offset; or a command; or the source that a feed has. */
  readonly origin: Readonly<Record<string, string | number>>;
  readonly reason: string;
  readonly contentType: string;
  /** Base64. */
  readonly original: string;
  readonly truncated?: true;
}

export interface DeadLetters {
  /** The number of the newest. */
  readonly seq: number;
  readonly deadLetters: readonly DeadLetter[];
}

export interface Health {
  readonly ready: boolean;
  /** Why it is not. */
  readonly reasons: readonly string[];
  readonly role: Member['role'];
  /** Kafka records that are not yet stored; null while that is not known. A follower gives the leader's, as it does for the feeds. */
  readonly lag: number | null;
  readonly feeds: readonly {
    readonly name: string;
    /** Seconds since its newest data was made; null until there is some. */
    readonly age: number | null;
    readonly unmatched?: number;
    readonly error?: string;
  }[];
  readonly simulated: boolean;
  /** Where the leader copies what it commits, besides Kafka. */
  readonly outlets?: readonly OutletStatus[];
  /** On a store that nodes can share: this node's name, and all that serve this network. */
  readonly node?: string;
  readonly members?: readonly Member[];
  /** In a deployment with networks of its own: this one, and all. */
  readonly network?: string;
  readonly networks?: readonly string[];
}

export interface Member {
  readonly node: string;
  readonly url: string;
  readonly site: string;
  readonly version: string;
  readonly role: 'leader' | 'follower';
  readonly ready: boolean;
  /** The commits that it has yet to adopt. */
  readonly behind: number;
}

export interface OutletStatus {
  readonly name: string;
  /** What it has yet to write, in its own units: entries for a mirror, and commits for an archive. */
  readonly lag: number;
  readonly error?: string;
}

export type Role = 'viewer' | 'controller' | 'administrator';

/** A 401 lists those that the service has, as `signIn`. */
export type SignInMethod = 'oidc' | 'token';

export interface Me {
  /** Null where the service has no sign-in. */
  readonly name: string | null;
  readonly role: Role;
  readonly expiresAt?: string;
}

/** All that qualifies a list of conflicts. */
export type Status = Omit<Snapshot, 'conflicts' | 'planFindings'> & Health;
