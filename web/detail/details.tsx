import type { ReactNode } from 'react';
import { useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { type Answer, useAnswer } from './answer.ts';
import { WORDS } from './words.ts';

const PAUSE_MILLISECONDS = 2000;

/** What the service works out about one selection. Any event may change it, also one that no frame shows. */
export function useDetails<Body>(of: string, id: string): Answer<Body> {
  const version = useLive(({ now, status }) => `${Math.floor(now / 60)} ${status?.input.applied}`);
  return useAnswer<Body>(`api/details/${of}/${encodeURIComponent(id)}`, version, PAUSE_MILLISECONDS);
}

/** Says that an answer is yet to come, or has failed. */
export function Pending({ answer: { body, failed } }: { answer: Answer<unknown> }): ReactNode {
  const words = useWords(WORDS);
  if (failed) return <p className="warning">{body ? words.outdated : words.failed}</p>;
  return body ? null : <p className="quiet">{words.loading}</p>;
}
