import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { Story, StoryLine, Subject } from '../../domain/replay/types.ts';
import { MINUTE } from '../../domain/time.ts';
import { useAnswer } from '../detail/answer.ts';
import { Pending } from '../detail/details.tsx';
import { Link } from '../detail/parts.tsx';
import { useKindName } from '../kinds.ts';
import { useClock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useLive, usePresent } from '../state/live.ts';
import { lookBack, useIsPast } from '../state/past.ts';
import { usePreferences } from '../state/view.ts';
import { WORDS } from './words.ts';

const PAGE = 20;
const PAUSE_MILLISECONDS = 10_000;

const secondsOf = (time: string): number => Date.parse(time) / 1000;

/** In the present a history is asked for only by who wants it, since it wakes a process of the service. */
const useWanted = create<boolean>(() => false);

export function History({ of, id }: { of: Subject; id: string }): ReactNode {
  const words = useWords(WORDS);
  const isPast = useIsPast();
  const isWanted = useWanted();
  return (
    <section aria-label={words.history}>
      <div className="part-head">
        <h3>{words.history}</h3>
        {!isPast && (
          <button
            type="button"
            className="link"
            aria-expanded={isWanted}
            onClick={() => useWanted.setState(!isWanted)}
          >
            {isWanted ? words.hideHistory : words.showHistory}
          </button>
        )}
      </div>
      {(isPast || isWanted) && <Lines of={of} id={id} />}
    </section>
  );
}

function Lines({ of, id }: { of: Subject; id: string }): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const language = usePreferences((preferences) => preferences.language);
  const version = useLive(({ now, status }) => `${Math.floor(now / MINUTE)} ${status?.seq}`);
  const url = `api/history/${of}s/${encodeURIComponent(id)}?lang=${language}`;
  const answer = useAnswer<Story>(url, version, PAUSE_MILLISECONDS);
  const [limit, setLimit] = useState(PAGE);
  if (!answer.body) return <Pending answer={answer} />;
  const { from, to, gaps, lines } = answer.body;
  const when = (time: string): string => `${clock.day(secondsOf(time))} ${clock.time(secondsOf(time))}`;
  return (
    <>
      <small>{words.period(when(from), when(to))}</small>
      <Pending answer={answer} />
      {gaps.map((gap) => (
        <p key={gap.from} className="warning">
          {words.gap(when(gap.from), when(gap.to))}
        </p>
      ))}
      {lines.length === 0 && <p className="quiet">{words.nothing}</p>}
      <ol className="story">
        {[...lines.entries()]
          .slice(-limit)
          .reverse()
          .map(([place, line]) => (
            <Line key={place} line={line} />
          ))}
      </ol>
      {lines.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(limit + PAGE)}>
          {words.more(lines.length - limit)}
        </button>
      )}
    </>
  );
}

function Line({ line: { time, status, text, reason, change } }: { line: StoryLine }): ReactNode {
  const words = useWords(WORDS);
  const kindName = useKindName();
  const shown = useClock().time(secondsOf(time));
  const showThen = (): void => lookBack(Math.min(secondsOf(time), Math.floor(usePresent.getState().now)));
  return (
    <li>
      <button type="button" className="link" title={words.showThen(shown)} onClick={showThen}>
        {shown}
      </button>
      {change ? (
        <p>
          <SeverityMark severity={change.conflict.severity} /> {words.statuses[status]}:{' '}
          <Link kind="conflict" id={change.conflict.id}>
            {kindName(change.conflict.kind)}
          </Link>
          {change.change !== 'closed' && <small lang="en">{text}</small>}
        </p>
      ) : (
        <p>
          {words.statuses[status] && <b>{words.statuses[status]}: </b>}
          {text}
          {reason && <small lang="en">{reason}</small>}
        </p>
      )}
    </li>
  );
}
