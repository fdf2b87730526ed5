import type { SessionTable } from '../../mapstore/cluster/sessions.ts';
import { inTurn } from '../in-turn.ts';
import { hasEnded, type User } from './roles.ts';
import { hashOf, newSecret } from './tokens.ts';

/** One more ends that user's oldest. */
export const MAX_SESSIONS_PER_USER = 200;

/** A sign-out reaches the other nodes within this time. */
const REFRESH_MILLISECONDS = 1000;

/** Who is signed in with a cookie. No cookie stands alone, so that signing out really ends a session. */
export class Sessions {
  readonly #users = new Map<string, User>();
  /** Those of them that are in the table. The rest were opened while it took no writes, and hold here alone. */
  readonly #shared = new Set<string>();
  readonly #table: SessionTable | undefined;
  readonly #rights: string;
  readonly #refresh = inTurn(() => this.#read().catch(() => {}));
  readonly #timer = setInterval(() => this.#shared.size > 0 && this.#refresh(), REFRESH_MILLISECONDS).unref();

  /** The table outlives a restart, so a session holds only under the `rights` with which it was opened. */
  constructor(table?: SessionTable, rights = '') {
    this.#table = table;
    this.#rights = rights;
  }

  /** Gives the cookie's value. */
  async open(user: User): Promise<string> {
    const own = [...this.#users].filter(([, each]) => each.name === user.name && !hasEnded(each));
    if (own.length >= MAX_SESSIONS_PER_USER) await this.#end(own[0][0]);
    for (const [id, each] of this.#users) if (hasEnded(each) && !this.#shared.has(id)) this.#users.delete(id);
    const secret = newSecret();
    const id = this.#idOf(secret);
    this.#users.set(id, user);
    await this.#table?.add(id, user, user.endMilliseconds).then(
      () => this.#shared.add(id),
      () => {},
    );
    return secret;
  }

  async find(secret: string | undefined): Promise<User | undefined> {
    if (secret === undefined) return undefined;
    const id = this.#idOf(secret);
    if (!this.#users.has(id)) await this.#refresh();
    const user = this.#users.get(id);
    return user && !hasEnded(user) ? user : undefined;
  }

  async end(secret: string | undefined): Promise<void> {
    if (secret !== undefined && (await this.find(secret))) await this.#end(this.#idOf(secret));
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #idOf(secret: string): string {
    return hashOf(secret + this.#rights);
  }

  async #end(id: string): Promise<void> {
    (this.#users.get(id) as User).endMilliseconds = 0;
    if (this.#shared.has(id)) await this.#table?.remove(id);
  }

  async #read(): Promise<void> {
    const known = [...this.#shared];
    const stored = (await this.#table?.all<User>()) ?? new Map<string, User>();
    for (const id of known.filter((each) => !stored.has(each))) {
      (this.#users.get(id) as User).endMilliseconds = 0;
      this.#users.delete(id);
      this.#shared.delete(id);
    }
    for (const [id, user] of stored) {
      if (!this.#users.has(id)) this.#users.set(id, user);
      this.#shared.add(id);
    }
  }
}
