import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { useClock, useWords } from '../language.ts';
import { readTime, writeTime } from '../reports/times.ts';
import { Modal } from '../shell/modal.tsx';
import { useLive } from '../state/live.ts';
import { WORDS } from './words.ts';

const PRESET_SECONDS = [900, 1800, 3600, 7200];

interface Props {
  readonly title: string;
  readonly onShelve: (fields: { until: string; note?: string }) => void;
  readonly onClose: () => void;
}

export function Shelving({ title, onShelve, onClose }: Props): ReactNode {
  const words = useWords(WORDS);
  const clock = useClock();
  const timeIn = (seconds: number): string => clock.time(useLive.getState().now + seconds);
  const [until, setUntil] = useState(() => timeIn(PRESET_SECONDS[1]));
  const [note, setNote] = useState('');
  const [wrong, setWrong] = useState(false);
  const now = useLive((live) => live.now);
  const time = readTime(until, clock.timeZone, now, 'next');

  function submit(event: SyntheticEvent): void {
    setWrong(time === undefined);
    if (time === undefined) event.preventDefault();
    else onShelve({ until: writeTime(time, clock.timeZone), note: note.trim() || undefined });
  }

  return (
    <Modal title={`${words.shelve}: ${title}`} onClose={onClose}>
      <form method="dialog" onSubmit={submit}>
        <label>
          {words.until}
          <input
            value={until}
            aria-invalid={wrong && time === undefined}
            aria-describedby="shelf-time"
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setUntil(target.value)}
          />
        </label>
        {time === undefined ? (
          <p id="shelf-time" className={wrong ? 'critical' : 'quiet'}>
            {words.notATime}
          </p>
        ) : (
          <p id="shelf-time" className="quiet">
            {clock.day(time)}, +{clock.duration(time - now)}. {words.shelveHint}
          </p>
        )}
        <div className="actions">
          {PRESET_SECONDS.map((seconds) => (
            <button key={seconds} type="button" onClick={() => setUntil(timeIn(seconds))}>
              +{clock.duration(seconds)}
            </button>
          ))}
        </div>
        <label>
          {words.note}
          <input value={note} maxLength={4000} onChange={({ target }) => setNote(target.value)} />
        </label>
        <button type="submit" className="primary">
          {words.shelve}
        </button>
      </form>
    </Modal>
  );
}
