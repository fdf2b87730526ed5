import { type ReactNode, type SyntheticEvent, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { DAY, MINUTE } from '../../domain/time.ts';
import { readMoment } from '../../domain/typed-time.ts';
import { useClock, useWords } from '../language.ts';
import { SeverityMark } from '../severity.tsx';
import { useShortcuts } from '../shell/shortcuts.ts';
import { usePresent } from '../state/live.ts';
import { criticalNow, lookBack, returnToNow, useIsPast, usePast } from '../state/past.ts';
import { WORDS } from './words.ts';
import './past.css';

const SLIDER = 'time-slider';
const LOOK_BACK = 'look-back';

const minuteOf = (time: number): number => Math.floor(time / MINUTE) * MINUTE;

/** The last whole minute of the service's clock, or 0. */
function useLastMinute(): number {
  return usePresent(({ now }) => minuteOf(now));
}

function leave(): void {
  flushSync(returnToNow);
  if (document.activeElement === document.body) document.getElementById(LOOK_BACK)?.focus();
}

/** The way into the past, and the keys that move through it. */
export function LookBack(): ReactNode {
  const words = useWords(WORDS);
  const last = useLastMinute();
  const at = usePast((past) => past.at);
  function enter(): void {
    flushSync(() => lookBack(at ?? last));
    document.getElementById(SLIDER)?.focus();
  }
  useShortcuts({
    b: last > 0 && enter,
    l: at !== undefined && leave,
    '[': at !== undefined && (() => step(-1)),
    ']': at !== undefined && (() => step(1)),
  });
  if (at !== undefined) return null;
  return (
    <button
      id={LOOK_BACK}
      type="button"
      className="quiet"
      title={`${words.lookBack} (b)`}
      aria-keyshortcuts="b"
      disabled={last === 0}
      onClick={enter}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.6M2.5 2.5v3.1h3.1M8 5v3.2l2 1.3" />
      </svg>
      <span>{words.lookBack}</span>
    </button>
  );
}

function step(minutes: 1 | -1): void {
  const { at = 0, from = 0 } = usePast.getState();
  const next = minutes > 0 ? minuteOf(at) + MINUTE : minuteOf(at - 1);
  if (from <= next && next <= usePresent.getState().now) lookBack(next);
}

export function TimeBar(): ReactNode {
  return useIsPast() && <Bar />;
}

function Bar(): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const { at = 0, answered, from = 0, deviates, failure } = usePast();
  const last = useLastMinute();
  // The slider spans a day: the last, or the one around a time that was typed. Its start stays put under the pointer.
  const [start, setStart] = useState(last - DAY);
  if (at < start || (at > start + DAY && start + 2 * DAY < last))
    setStart(Math.min(minuteOf(at) - DAY / 2, last - DAY));
  const min = Math.min(Math.max(start, Math.ceil(from / MINUTE) * MINUTE), last);
  const max = start + 2 * DAY < last ? Math.max(min, start + DAY) : last;
  const labelOf = (time: number): string =>
    `${clock.day(time)} ${clock.time(time)}${time % MINUTE > 0 ? `:${String(time % MINUTE).padStart(2, '0')}` : ''}`;
  const label = labelOf(at);
  const still = answered !== undefined && words.still(labelOf(answered));
  return (
    <>
      <section className="time-bar" aria-label={words.past}>
        <div>
          <h2>
            {words.past}: {label}
          </h2>
          <p role="status">{answered === at ? words.notLive : still || words.replaying(label)}</p>
        </div>
        <button type="button" aria-label={words.earlier} aria-keyshortcuts="[" onClick={() => step(-1)}>
          ◀
        </button>
        <span className="end">{clock.time(min)}</span>
        <input
          id={SLIDER}
          type="range"
          aria-label={words.slider}
          aria-valuetext={label}
          min={min}
          max={max}
          step={MINUTE}
          value={minuteOf(at)}
          onChange={({ target }) => lookBack(target.valueAsNumber)}
        />
        <span className="end">{clock.time(max)}</span>
        <button type="button" aria-label={words.later} aria-keyshortcuts="]" onClick={() => step(1)}>
          ▶
        </button>
        <GoTo />
        <button type="button" className="to-now" aria-keyshortcuts="l" onClick={leave}>
          {words.toNow} <kbd>l</kbd>
        </button>
      </section>
      {answered !== at && (
        <p className={`replaying ${still ? 'again' : 'first'}`}>
          <b>{words.replaying(label)}</b> {still}
        </p>
      )}
      <NewCritical />
      {deviates && !failure && <p className="alarm">{words.deviates}</p>}
    </>
  );
}

function GoTo(): ReactNode {
  const words = useWords(WORDS);
  const { timeZone } = useClock();
  const [fault, setFault] = useState<'wrongTime' | 'ahead'>();
  const problem = useId();
  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const { now } = usePresent.getState();
    try {
      const time = Math.floor(readMoment(String(new FormData(form).get('time')), timeZone, now));
      setFault(time > now ? 'ahead' : undefined);
      if (time > now) return;
      lookBack(time);
      form.reset();
      document.getElementById(SLIDER)?.focus();
    } catch {
      setFault('wrongTime');
    }
  }
  return (
    <form onSubmit={submit}>
      <input
        name="time"
        size={15}
        autoComplete="off"
        aria-label={words.goTo}
        placeholder={words.goTo}
        aria-invalid={fault !== undefined}
        aria-describedby={problem}
      />
      <span id={problem} role="alert">
        {fault && words[fault]}
      </span>
    </form>
  );
}

function NewCritical(): ReactNode {
  const words = useWords(WORDS);
  const seen = usePast((past) => past.seen);
  const count = usePresent(() => criticalNow().filter((id) => !seen?.has(id)).length);
  if (count === 0) return null;
  return (
    <p className="alarm new-critical" role="alert">
      <SeverityMark severity="critical" /> {words.critical(count)}{' '}
      <button type="button" onClick={leave}>
        {words.toNow}
      </button>
    </p>
  );
}

/** In place of a picture that is not there, whose empty lists would read as an all-clear. */
export function NoPicture(): ReactNode {
  const words = useWords(WORDS);
  const { at = 0, failure } = usePast();
  return (
    <main className="no-picture">
      <div className="broken" role="alert">
        <b>{failure?.unrecorded ? words.unrecorded : words.failed}</b>
        <p lang="en">{failure?.detail}</p>
        <button type="button" onClick={() => lookBack(at)}>
          {words.retry}
        </button>
      </div>
    </main>
  );
}
