import { useCallback, useEffect, useState } from 'react';
import type { Me, SignInMethod } from '../domain/api.ts';

const RETRY_MILLISECONDS = 1000;
const TIMEOUT_MILLISECONDS = 5000;

export type Session =
  | { readonly state: 'asking' | 'unreachable' }
  | { readonly state: 'signed-out'; readonly methods: readonly SignInMethod[] }
  | { readonly state: 'signed-in'; readonly me: Me };

async function askSession(): Promise<Session> {
  const response = await fetch('/api/me', { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
  if (response.ok) return { state: 'signed-in', me: await response.json() };
  if (response.status === 401) return { state: 'signed-out', methods: (await response.json()).signIn };
  return { state: 'unreachable' };
}

/** Who is signed in, and a way to ask again. */
export function useSession(): [Session, () => void] {
  const [session, setSession] = useState<Session>({ state: 'asking' });
  const refresh = useCallback(() => {
    askSession().then(setSession, () => setSession({ state: 'unreachable' }));
  }, []);
  useEffect(refresh, [refresh]);
  useEffect(() => {
    const timer =
      session.state === 'unreachable' ? window.setTimeout(refresh, RETRY_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [session, refresh]);
  return [session, refresh];
}

/** Exchanges a token for the session cookie. Gives the reason if that fails. */
export async function signIn(token: string): Promise<string | undefined> {
  if (!/^[!-~]+$/.test(token)) return 'that is not a token';
  try {
    const response = await fetch('/auth/login', {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
    });
    return response.ok ? undefined : (await response.json()).detail;
  } catch {
    return 'the service does not answer';
  }
}

/** Says whether the session has ended. */
export function signOut(): Promise<boolean> {
  return fetch('/auth/logout', { method: 'POST' }).then(
    ({ ok }) => ok,
    () => false,
  );
}
