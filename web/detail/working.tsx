import type { ReactNode } from 'react';
import type { Conflict } from '../../domain/conflict.ts';
import type { Explanation } from '../../domain/desk/types.ts';
import { WORDS as LIST_WORDS } from '../incidents/words.ts';
import { useClock, useWords } from '../language.ts';
import { tripKeys } from '../state/focus.ts';
import { useLive } from '../state/live.ts';
import { usePreferences } from '../state/view.ts';
import { useAnswer } from './answer.ts';
import { Link, Part } from './parts.tsx';
import { WORDS } from './words.ts';

const PAUSE_MILLISECONDS = 700;
/** A report that confirms the forecast changes nothing that the desk sees, but for its age. */
const REFRESH_SECONDS = 30;

/** How a conflict comes about. The children come after its sum, and wait for it so as not to be pushed aside. */
export function Working({ conflict, children }: { conflict: Conflict; children: ReactNode }): ReactNode {
  const words = useWords(WORDS);
  const { ago } = useWords(LIST_WORDS);
  const clock = useClock();
  const language = usePreferences((preferences) => preferences.language);
  const { now, trips } = useLive();
  const url = `api/conflicts/${encodeURIComponent(conflict.id)}/explanation?lang=${language}`;
  const delays = tripKeys(conflict).map((key) => trips.get(key)?.delays);
  const version = JSON.stringify([conflict, delays, Math.floor(now / REFRESH_SECONDS)]);
  const { body, failed } = useAnswer<Explanation>(url, version, PAUSE_MILLISECONDS);
  return (
    <>
      <section>
        {body || failed ? (
          <p lang={body?.language ?? 'en'}>{(body ?? conflict).message}</p>
        ) : (
          <p className="quiet">{words.loading}</p>
        )}
        {failed && <p className="warning">{body ? words.outdated : words.failed}</p>}
        {body && body.arithmetic.length > 0 && (
          <dl className="sum">
            {body.arithmetic.map(({ label, value }) => (
              <div key={label + value}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        )}
      </section>
      {(body || failed) && children}
      {body && body.chain.length > 0 && (
        <Part title={words.chain}>
          <ol className="chain">
            {body.chain.map(({ text, trip }) => (
              <li key={text}>
                {trip ? (
                  <Link kind="trip" id={trip}>
                    {text}
                  </Link>
                ) : (
                  text
                )}
              </li>
            ))}
          </ol>
        </Part>
      )}
      {body && (
        <Part title={words.reports}>
          {body.reports.length === 0 && <p className="quiet">{words.planAlone}</p>}
          {body.reports.map(({ text, at, source }) => (
            <p key={text + at}>
              {text}{' '}
              <small>
                {[ago(clock.duration(Math.max(0, now - at))), source].filter(Boolean).join(' · ')}
              </small>
            </p>
          ))}
        </Part>
      )}
    </>
  );
}
