import { Refusal } from '../../domain/refusal.ts';
import type { Flags } from './terminal.ts';

const TIMEOUT_MILLISECONDS = 120_000;

export function addressOf({ url }: Flags): string {
  return url ?? process.env.OMLOOP_URL ?? `http://127.0.0.1:${process.env.OMLOOP_PORT ?? 8080}`;
}

/** Asks a running service, and turns its problems into refusals. */
export async function ask<Answer>(address: string, path: string, init: RequestInit = {}): Promise<Answer> {
  const url = URL.parse(path, address.includes('://') ? address : `http://${address}`);
  if (!url) throw new Refusal('--url must be an address such as http://127.0.0.1:8080');
  let response: Response;
  try {
    response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
  } catch (error) {
    const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
    throw new Refusal(`no service answers at ${url.origin} (${cause?.code ?? cause?.message ?? name})`);
  }
  const body = (await response.json().catch(() => undefined)) as { detail?: string } | undefined;
  if (response.ok && body) return body as Answer;
  throw new Refusal(body?.detail ?? `${url.origin} answered ${response.status}, and not as Omloop does`);
}
