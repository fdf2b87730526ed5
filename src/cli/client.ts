import { Refusal } from '../../domain/refusal.ts';
import type { Flags } from './terminal.ts';

const TIMEOUT_MILLISECONDS = 120_000;

export function addressOf({ url }: Flags): string {
  return url ?? process.env.OMLOOP_URL ?? `http://127.0.0.1:${process.env.OMLOOP_PORT ?? 8080}`;
}

/** Asks a running service, and turns its problems into refusals. */
export async function ask<Answer>(address: string, path: string, init: RequestInit = {}): Promise<Answer> {
  // The address may end in a network's own path.
  const url = URL.parse(
    `.${path}`,
    (address.includes('://') ? address : `http://${address}`).replace(/\/?$/, '/'),
  );
  if (!url) throw new Refusal('--url must be an address such as http://127.0.0.1:8080');
  const headers = new Headers(init.headers);
  const token = process.env.OMLOOP_TOKEN?.trim();
  if (token && !(await import('../access/tokens.ts')).SECRET.test(token))
    throw new Refusal('OMLOOP_TOKEN must be one secret, in ASCII, without spaces');
  if (token) headers.set('authorization', `Bearer ${token}`);
  let response: Response;
  try {
    response = await fetch(url, {
      ...init,
      headers,
      signal: init.signal ?? AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    });
  } catch (error) {
    const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
    throw new Refusal(`no service answers at ${url.origin} (${cause?.code ?? cause?.message ?? name})`);
  }
  const body = (await response.json().catch(() => undefined)) as { detail?: string } | undefined;
  if (response.ok && body) return body as Answer;
  if (response.status === 401 && !token) throw new Refusal('the service needs a token: set OMLOOP_TOKEN');
  throw new Refusal(body?.detail ?? `${url.origin} answered ${response.status}, and not as Omloop does`);
}
