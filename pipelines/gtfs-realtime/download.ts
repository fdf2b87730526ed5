import { addAbortListener } from 'node:events';
import { unescape as percentDecode } from 'node:querystring';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { MAX_FEED_BYTES } from './capture.ts';

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;

export interface FeedRequest {
  /** Without user and password, which are in the headers. */
  readonly url: URL;
  readonly headers: Headers;
}

/** The headers that make a request conditional. */
export type Validators = Record<string, string>;

/** A request failed. Its message is safe to log. */
export class FeedUnavailable extends Error {
  override readonly name = 'FeedUnavailable';
  readonly retryAfter: Seconds;

  constructor(message: string, retryAfter: Seconds = 0) {
    super(message);
    this.retryAfter = retryAfter;
  }
}

/** Checks a feed's URL and headers without repeating them, as the errors of `URL` and `Headers` would. */
export function feedRequest(address: string, given: Record<string, string> = {}): FeedRequest {
  const url = URL.parse(address);
  if (!url || !isHttp(url)) throw new Refusal("a feed's address must be an http:// or https:// URL");
  const headers = new Headers();
  if (url.username || url.password) {
    const login = Buffer.from(percentDecode(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${login.toString('base64')}`);
    url.username = '';
    url.password = '';
  }
  try {
    for (const [name, value] of Object.entries(given)) headers.set(name, value);
  } catch {
    throw new Refusal(`a header for ${url.host} holds a character that HTTP does not allow`);
  }
  return { url, headers };
}

/** Fetches a snapshot, or nothing if it has not been modified. */
export async function download(
  request: FeedRequest,
  validators: Validators,
  timeout: Seconds,
  signal: AbortSignal,
): Promise<{ bytes: Uint8Array; validators: Validators } | undefined> {
  const attempt = new AbortController();
  const stop = (): void => attempt.abort();
  const timer = setTimeout(stop, timeout * 1000);
  using _ = addAbortListener(signal, stop);
  try {
    const response = await followRedirects(request, validators, attempt.signal);
    if (response.status === 304) return undefined;
    if (!response.ok)
      throw new FeedUnavailable(`the server answered ${response.status}`, retryAfter(response));
    return { bytes: await readBody(response), validators: validatorsOf(response) };
  } catch (error) {
    if (error instanceof FeedUnavailable) throw error;
    if (attempt.signal.aborted) throw new FeedUnavailable(`no whole answer came within ${timeout} s`);
    const code = (error as { cause?: { code?: string } }).cause?.code;
    throw new FeedUnavailable(`the request failed${code ? ` (${code})` : ''}`);
  } finally {
    clearTimeout(timer);
    stop();
  }
}

/** `fetch` would drop only `authorization` and `cookie` on the way to another origin, and send an API key on. */
async function followRedirects(
  request: FeedRequest,
  validators: Validators,
  signal: AbortSignal,
): Promise<Response> {
  let { url } = request;
  let own = Object.fromEntries(request.headers);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, { headers: { ...own, ...validators }, redirect: 'manual', signal });
    const location = response.headers.get('location');
    if (!REDIRECTS.includes(response.status) || location === null) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (!isHttp(url)) throw new FeedUnavailable('the server redirects to an address that is not HTTP');
    if (url.origin !== request.url.origin) own = {};
  }
  throw new FeedUnavailable(`the server redirects more than ${MAX_REDIRECTS} times`);
}

async function readBody(response: Response): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_FEED_BYTES) throw new FeedUnavailable(`the answer is over ${MAX_FEED_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function validatorsOf({ headers }: Response): Validators {
  const [tag, modified] = [headers.get('etag'), headers.get('last-modified')];
  return { ...(tag && { 'if-none-match': tag }), ...(modified && { 'if-modified-since': modified }) };
}

/** The header holds seconds or a date. */
function retryAfter({ headers }: Response): Seconds {
  const value = headers.get('retry-after') ?? '';
  return /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000 || 0;
}

function isHttp({ protocol }: URL): boolean {
  return protocol === 'http:' || protocol === 'https:';
}
