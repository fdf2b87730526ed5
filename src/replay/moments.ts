import { deskViews } from '../../domain/desk/views.ts';
import type { PastFrame, PastSnapshot } from '../../domain/replay/types.ts';
import { HOUR, type Seconds } from '../../domain/time.ts';
import type { Extent } from './extent.ts';
import { type Ahead, Replay, type Terms } from './replay.ts';
import type { Sources } from './sources.ts';
import { entriesOf, routeTo } from './starts.ts';
import { LONGEST_SILENCE, streamOf } from './trail.ts';

/** On the wall clock, the last commit stands for this long after it. */
const HEARTBEAT: Seconds = 5;

/** Stepping this far takes about as long as loading a snapshot. */
const WORTH_STEPPING = HOUR;

/** Brings a replay to any time. It keeps the last one, so that a time nearby is quick. */
export class Moments {
  readonly #sources: Sources;
  readonly #terms: Terms;
  #kept: Replay | undefined;

  constructor(sources: Sources, terms: Terms) {
    this.#sources = sources;
    this.#terms = terms;
  }

  /** The replay is the caller's until the next call. */
  async at(time: Seconds, extent: Extent): Promise<Replay> {
    const sources = this.#sources;
    if (time > extent.end + HEARTBEAT) throw await extent.outside(sources, time);
    const stepped = await this.#stepNearby(time);
    if (stepped) return stepped;

    const [start, into = ''] = (await routeTo(sources, time)) ?? [];
    if (!start) throw await extent.outside(sources, time);
    const kept = this.#kept?.position;
    if (
      kept?.stream !== into ||
      start.stream !== into ||
      kept.batch < start.batch ||
      !this.#kept?.rewindTo(time)
    ) {
      this.#kept = undefined;
      const entries = await entriesOf(sources, start);
      if (!entries) throw sources.notRecorded(`part of the snapshot of ${extent.iso(start.time)} is missing`);
      this.#kept = new Replay(start, entries, this.#terms);
    }
    const replay = this.#kept;
    const ahead = await replay.advance(sources, time, into);
    if (standsAt(replay, time, ahead)) return replay;
    const since = `nothing is recorded of ${extent.iso(time)}: after ${extent.iso(replay.position.time)}`;
    if (!ahead) throw sources.notRecorded(`${since} the record ends, or goes on in a new stream`);
    const until = extent.iso(ahead.time);
    throw sources.notRecorded(
      ahead.isAfterGap
        ? `${since} commits are missing up to ${until}, and a replay needs a later snapshot`
        : `${since} the service was stopped, or cut off from its input, until ${until}`,
    );
  }

  /** Where the journal says that it is the same stream, the archive need not be asked. */
  async #stepNearby(time: Seconds): Promise<Replay | undefined> {
    const replay = this.#kept;
    if (!replay || time > replay.position.time + WORTH_STEPPING) return undefined;
    const then = await this.#sources.storedBy(time);
    if (!then || streamOf(then) !== replay.position.stream || !replay.rewindTo(time)) return undefined;
    return standsAt(replay, time, await replay.advance(this.#sources, time, streamOf(then)))
      ? replay
      : undefined;
  }
}

function standsAt({ position, followsWall }: Replay, time: Seconds, ahead: Ahead): boolean {
  if (time <= position.time + (followsWall ? HEARTBEAT : 0) && !ahead?.isAfterGap) return true;
  return ahead?.isAfterGap === false && !(followsWall && ahead.time > position.time + LONGEST_SILENCE);
}

/** What the service's clock showed. */
function nowOf({ engine, followsWall }: Replay, time: Seconds): Seconds {
  return followsWall ? time : engine.now;
}

export function snapshotAt(replay: Replay, time: Seconds, extent: Extent): PastSnapshot {
  const { stream, seq, deviates } = replay.position;
  const open = replay.conflicts.map((conflict) => ({ conflict }));
  const report = replay.engine.report(open, nowOf(replay, time));
  return { at: extent.iso(time), stream, seq, ...(deviates && { deviates }), ...report };
}

export function frameAt(replay: Replay, time: Seconds, { timeZone }: Extent): PastFrame {
  const { engine, position } = replay;
  const { stream, seq, deviates } = position;
  const now = nowOf(replay, time);
  const changes = Object.entries(deskViews(engine)).map(([name, { sources, opening, show }]) => [
    name,
    Array.from(opening?.(now) ?? sources[0].keys(), (key) => [key, show(key) ?? null]),
  ]);
  return {
    ...(deviates && { deviates }),
    status: {
      stream,
      seq,
      now: engine.iso(now),
      input: engine.input,
      unchecked: engine.unchecked(now),
      timeZone,
    },
    changes: { ...Object.fromEntries(changes), conflicts: replay.conflicts.map((each) => [each.id, each]) },
  };
}
