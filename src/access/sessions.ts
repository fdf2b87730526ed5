import { hasEnded, type User } from './roles.ts';
import { hashOf, newSecret } from './tokens.ts';

/** One more ends that user's oldest. */
export const MAX_SESSIONS_PER_USER = 200;

/** Who is signed in with a cookie. It is kept in memory, so that signing out really ends a session. */
export class Sessions {
  readonly #users = new Map<string, User>();

  /** Gives the cookie's value. */
  open(user: User): string {
    const own = [...this.#users.values()].filter((each) => each.name === user.name && !hasEnded(each));
    if (own.length >= MAX_SESSIONS_PER_USER) own[0].endMilliseconds = 0;
    for (const [hash, each] of this.#users) if (hasEnded(each)) this.#users.delete(hash);
    const secret = newSecret();
    this.#users.set(hashOf(secret), user);
    return secret;
  }

  find(secret = ''): User | undefined {
    const user = this.#users.get(hashOf(secret));
    return user && !hasEnded(user) ? user : undefined;
  }

  end(secret?: string): void {
    const user = this.find(secret);
    if (user) user.endMilliseconds = 0;
  }
}
