import { useEffect, useRef, useState } from 'react';
import { useLive } from '../state/live.ts';
import { pastUrl } from '../state/past.ts';

const TIMEOUT_MILLISECONDS = 20_000;
/** Lets the arrow keys pass a row without a question being asked about it. */
const FIRST_MILLISECONDS = 150;

interface Received<Body> {
  readonly url: string;
  readonly version: string;
  readonly body?: Body;
  /** The last question got no answer. The body is then that of an earlier one. */
  readonly failed: boolean;
}

export interface Answer<Body> extends Pick<Received<Body>, 'body' | 'failed'> {
  readonly asking: boolean;
  readonly outdated: boolean;
  again(): void;
}

/**
 * Asks the service, and asks again at most once a `pause` while `version` keeps changing or the question
 * fails. While it is `held`, an answer is replaced only by `again`. A desk that looks back asks about that time.
 */
export function useAnswer<Body>(
  question: string,
  version: string,
  pause: number,
  held = false,
): Answer<Body> {
  const past = useLive((live) => live.past);
  const url = past === undefined ? question : pastUrl(question, past);
  const [received, setReceived] = useState<Received<Body>>();
  const [forced, setForced] = useState(false);
  const latest = useRef(version);
  latest.current = version;
  const known = received?.url === url ? received : undefined;
  const outdated = known !== undefined && known.version !== version;
  const asking = !known || forced;
  const wanted = asking || ((outdated || known.failed) && !held);

  useEffect(() => {
    if (!wanted) return;
    const stop = new AbortController();
    async function ask(): Promise<void> {
      const version = latest.current;
      const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(TIMEOUT_MILLISECONDS)]);
      const body: Body | undefined = await fetch(url, { signal })
        .then((response) => (response.ok ? response.json() : undefined))
        .catch(() => undefined);
      if (stop.signal.aborted) return;
      setReceived({ url, version, body: body ?? known?.body, failed: !body });
      setForced(false);
    }
    const timer = setTimeout(ask, asking ? FIRST_MILLISECONDS : pause);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [url, wanted, asking, known, pause]);

  return {
    body: known?.body,
    failed: known?.failed ?? false,
    asking,
    outdated,
    again: () => setForced(true),
  };
}
