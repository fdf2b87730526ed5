import type { Conflict, ConflictChange } from '../../domain/conflict.ts';
import { compareText } from '../../domain/derived/rotations.ts';
import { SEVERITY_RANK } from '../../domain/desk/incidents.ts';
import type { Comparison, Difference, Life } from '../../domain/replay/types.ts';
import { kindsOf } from '../../domain/rules/index.ts';
import { type Seconds, toSeconds } from '../../domain/time.ts';
import { type Run, replayPeriod } from './period.ts';

interface Lived {
  worst: Conflict;
  readonly openedAt: Seconds;
  seconds: Seconds;
  /** While it is open. */
  since?: Seconds;
}

/** How long each conflict was open, and how bad it got. */
class Lives extends Map<string, Lived> {
  open(conflict: Conflict, time: Seconds): void {
    const life = this.getOrInsert(conflict.id, { worst: conflict, openedAt: time, seconds: 0 });
    life.since ??= time;
    if (SEVERITY_RANK[conflict.severity] > SEVERITY_RANK[life.worst.severity]) life.worst = conflict;
  }

  close(id: string, time: Seconds): void {
    const life = this.get(id);
    if (life?.since === undefined) return;
    life.seconds += time - life.since;
    life.since = undefined;
  }

  follow(changes: readonly ConflictChange[], time: Seconds): void {
    for (const { change, conflict } of changes) {
      if (change === 'closed') this.close(conflict.id, time);
      else this.open(conflict, time);
    }
  }
}

/** The conflicts that other settings would add, take away, or give another severity or length. */
export async function compare(run: Run): Promise<Comparison> {
  const [was, would] = [new Lives(), new Lives()];
  const period = await replayPeriod(run, {
    begin({ published, engine }, time) {
      for (const conflict of published.values()) was.open(conflict, time);
      for (const { conflict } of engine.conflicts.open.values()) would.open(conflict, time);
    },
    step(time, published, replayed) {
      was.follow(published, time);
      would.follow(replayed, time);
    },
    end(time) {
      for (const lives of [was, would]) for (const id of lives.keys()) lives.close(id, time);
    },
  });

  const shown = (life: Lived | undefined): Life | undefined =>
    life && {
      openedAt: run.extent.iso(life.openedAt),
      secondsOpen: Math.round(life.seconds),
      severity: life.worst.severity,
    };
  const known = new Set(kindsOf(run.terms.rules));
  const unknownKinds = new Set<string>();
  const differences: Difference[] = [];
  let same = 0;
  for (const [id, { worst: conflict }] of new Map([...was, ...would])) {
    const [published, replayed] = [shown(was.get(id)), shown(would.get(id))];
    const difference = !published ? 'new' : replayed ? 'changed' : 'gone';
    if (!known.has(conflict.kind)) unknownKinds.add(conflict.kind);
    else if (published?.severity === replayed?.severity && published?.secondsOpen === replayed?.secondsOpen)
      same++;
    else differences.push({ difference, conflict, published, replayed });
  }
  differences.sort(
    ({ conflict: a }, { conflict: b }) => toSeconds(a.dueAt) - toSeconds(b.dueAt) || compareText(a.id, b.id),
  );
  return { ...period, same, differences, unknownKinds: [...unknownKinds].sort() };
}
