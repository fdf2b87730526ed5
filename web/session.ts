import { create } from 'zustand';
import type { Me, SignInMethod } from '../domain/api.ts';
import type { Phrase } from '../domain/language.ts';
import { useIsPast } from './state/past.ts';

const RETRY_MILLISECONDS = 1000;
const TIMEOUT_MILLISECONDS = 5000;

export type Session =
  | { readonly state: 'asking' | 'unreachable' }
  | { readonly state: 'signed-out'; readonly methods: readonly SignInMethod[] }
  | { readonly state: 'signed-in'; readonly me: Me };

async function askSession(): Promise<Session> {
  const response = await fetch('api/me', { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
  if (response.ok) return { state: 'signed-in', me: await response.json() };
  if (response.status === 401) return { state: 'signed-out', methods: (await response.json()).signIn };
  return { state: 'unreachable' };
}

export const useSession = create<Session>(() => ({ state: 'asking' }));

/** Asks who is signed in. An open desk stays open while the service does not answer. */
export async function refreshSession(): Promise<void> {
  const session = await askSession().catch((): Session => ({ state: 'unreachable' }));
  if (session.state === 'unreachable') {
    if (useSession.getState().state === 'signed-in') return;
    setTimeout(refreshSession, RETRY_MILLISECONDS);
  }
  useSession.setState(session, true);
}

/** False for a viewer, and for anyone who looks back. */
export function useMayAct(): boolean {
  const isPast = useIsPast();
  return useSession((session) => session.state === 'signed-in' && session.me.role !== 'viewer') && !isPast;
}

/** Exchanges a token for the session cookie. Gives the reason if that fails. */
export async function signIn(token: string): Promise<Phrase | undefined> {
  if (!/^[!-~]+$/.test(token)) return { en: 'that is not a token', nl: 'dat is geen token' };
  try {
    const response = await fetch('auth/login', {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
    });
    if (response.ok) return undefined;
    const { detail } = await response.json();
    return { en: detail, nl: response.status === 401 ? 'het token is niet geldig' : detail };
  } catch {
    return { en: 'the service does not answer', nl: 'de server antwoordt niet' };
  }
}

/** Says whether the session has ended. */
export function signOut(): Promise<boolean> {
  return fetch('auth/logout', { method: 'POST' }).then(
    ({ ok }) => ok,
    () => false,
  );
}
