import type { Gap, Period } from '../../domain/replay/types.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Extent } from './extent.ts';
import { Replay, type Terms, type Watcher } from './replay.ts';
import type { Sources } from './sources.ts';
import { entriesOf, firstStart, ledToStore, routeTo, type Start } from './starts.ts';
import { LONGEST_SILENCE, streamOf } from './trail.ts';

/** Hears of each unbroken stretch of a period. */
export interface Observer {
  begin?(replay: Replay, time: Seconds): void;
  step: Watcher;
  end?(time: Seconds): void;
}

/** What to replay, and how. */
export interface Run {
  readonly sources: Sources;
  readonly extent: Extent;
  readonly terms: Terms;
  readonly from: Seconds;
  readonly to: Seconds;
  onProgress?(share: number): void;
}

/** Replays a period from the last start before it. After a gap it goes on from the next. */
export async function replayPeriod(run: Run, observer: Observer): Promise<Period> {
  const { sources, extent, terms, from } = run;
  const to = Math.min(run.to, extent.end);
  const newest = await sources.storedBy();
  const gaps: Gap[] = [];
  const gap = (a: Seconds, b: Seconds): Gap => ({ from: extent.iso(a), to: extent.iso(b) });
  const tried = new Map<string, number>();
  const isNew = ({ stream, batch }: Start): boolean => batch > (tried.get(stream) ?? -1);
  let first: Seconds | undefined;
  let reached = from;

  let start = (await routeTo(sources, from))?.[0] ?? (await firstStart(sources, from));
  for (; start && start.time <= to && from <= to; start = await firstStart(sources, reached, isNew)) {
    tried.set(start.stream, start.batch);
    const entries = await entriesOf(sources, start);
    if (!entries) continue;
    const replay = new Replay(start, entries, terms);
    const into = newest && (await ledToStore(sources, start)) ? streamOf(newest) : start.stream;
    const before = start.time < from ? await replay.advance(sources, from - 0.001, into) : undefined;
    if (start.time < from && before?.isAfterGap !== false) continue;

    const begin = Math.max(from, start.time);
    // Before a store's first commit nothing happened, and a record that is asked for whole begins where it does.
    if (begin > reached && (first !== undefined || (start.snapshot && from > 0)))
      gaps.push(gap(reached, begin));
    first ??= begin;
    reached = begin;
    observer.begin?.(replay, begin);
    const passTo = (time: Seconds): void => {
      if (replay.followsWall && time > reached + LONGEST_SILENCE)
        gaps.push({ ...gap(reached, time), stopped: true });
      reached = Math.max(reached, time);
    };
    const ahead = await replay.advance(sources, to, into, (time, published, replayed) => {
      passTo(time);
      observer.step(time, published, replayed);
      run.onProgress?.((time - (first as Seconds)) / (to - (first as Seconds) || 1));
    });
    if (ahead?.isAfterGap === false) passTo(to);
    observer.end?.(reached);
    if (reached >= to) break;
    tried.set(replay.position.stream, replay.position.batch);
  }
  if (first === undefined) throw await extent.outside(sources, from || to);
  if (reached < to) gaps.push(gap(reached, to));
  return { from: extent.iso(first), to: extent.iso(to), gaps };
}
