import { useEffect, useState } from 'react';
import type { Figures, Working } from '../../domain/figures.ts';

const PAUSE_MILLISECONDS = 3000;
const TIMEOUT_MILLISECONDS = 10_000;

interface Asked {
  /** The last that came. */
  readonly figures?: Figures;
  /** How the last question went. Unless it was answered, the figures are old. */
  readonly state: 'answered' | 'working' | 'failed';
}

/** Keeps asking for the figures of the last hours, while the tab can be seen. */
export function useFigures(hours: number): Asked {
  const [asked, setAsked] = useState<Asked & { readonly hours: number }>();
  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    const note = (state: Asked['state'], figures?: Figures): void =>
      setAsked((old) => ({
        hours,
        state,
        figures: figures ?? (old?.hours === hours ? old.figures : undefined),
      }));

    async function ask(): Promise<void> {
      if (document.hidden) {
        note('working');
        document.addEventListener('visibilitychange', ask, { once: true, signal: stop.signal });
        return;
      }
      const signal = AbortSignal.any([stop.signal, AbortSignal.timeout(TIMEOUT_MILLISECONDS)]);
      const body: Figures | Working | undefined = await fetch(`api/figures?hours=${hours}`, { signal })
        .then((response) => (response.ok ? response.json() : undefined))
        .catch(() => undefined);
      if (stop.signal.aborted) return;
      const isWorking = body !== undefined && 'working' in body;
      if (isWorking) note('working');
      else note(body ? 'answered' : 'failed', body);
      // The service itself waits before it says that it is working.
      timer = setTimeout(ask, isWorking ? PAUSE_MILLISECONDS / 10 : PAUSE_MILLISECONDS);
    }

    void ask();
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [hours]);
  return asked?.hours === hours ? asked : { state: 'working' };
}
