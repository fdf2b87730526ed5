import { readFileSync } from 'node:fs';
import { StoreError } from './store.ts';

const DEFAULT_DEADLINE_SECONDS = 5;
const SHARED_OPTIONS = ['deadline', 'password_file'];

export interface ServerUrl {
  /** Without the password, and with only the back end's own options. */
  readonly url: URL;
  readonly user: string;
  readonly password: string | undefined;
  /** How long the server may take over one call. */
  readonly deadlineMilliseconds: number;
}

/** No part of the URL is repeated in an error, since a mistyped password could be anywhere in it. */
export const badUrl = (problem: string): StoreError => new StoreError('data', `the store's URL ${problem}`);

export function readServerUrl(text: string, options: readonly string[]): ServerUrl {
  const { url, user, password } = parse(text);
  const known = [...options, ...SHARED_OPTIONS];
  if ([...url.searchParams.keys()].some((name) => !known.includes(name)))
    throw badUrl(`has an unknown option; the options are ${known.join(', ')}`);
  const [deadline, file] = SHARED_OPTIONS.map((name) => url.searchParams.get(name));
  const seconds = Number(deadline ?? DEFAULT_DEADLINE_SECONDS);
  if (!(seconds >= 0.5 && seconds <= 600)) throw badUrl('must have a deadline from 0.5 to 600 seconds');
  url.password = '';
  for (const name of SHARED_OPTIONS) url.searchParams.delete(name);
  return {
    url,
    user,
    password:
      password || (file === null ? process.env.OMLOOP_STORE_PASSWORD || undefined : readPassword(file)),
    deadlineMilliseconds: Math.round(seconds * 1000),
  };
}

function parse(text: string): { url: URL; user: string; password: string } {
  try {
    const url = new URL(text);
    // An @ past the host means that a / ? or # in the password has ended it early.
    if (!url.hash && !(url.pathname + url.search).includes('@'))
      return { url, user: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };
  } catch {
    // The parser's own error quotes the URL.
  }
  throw badUrl(
    'must look like KIND://user:password@host:port/name, with any / ? # % @ in them percent-encoded',
  );
}

function readPassword(file: string): string {
  try {
    return readFileSync(file, 'utf8').replace(/^\uFEFF|[\r\n]+$/g, '');
  } catch (error) {
    throw badUrl(`has a password_file that cannot be read: ${(error as NodeJS.ErrnoException).code}`);
  }
}
