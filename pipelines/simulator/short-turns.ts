import { MINUTE, type Seconds } from '../../domain/time.ts';
import type { Duty, Hop } from './day.ts';

/** Hops to cancel of two opposing trains, so that each can turn back as the other. */
export interface Exchange {
  readonly hops: readonly Hop[];
  readonly pairs: readonly (readonly [Duty, Duty])[];
  /** From this planned time on, the duties of each pair do each other's work. */
  readonly after: Seconds;
}

const LEAST_TURN = 2 * MINUTE;
/** Rather than cancel more than this beside the blocked hop, a controller lets the train wait. */
const MOST_WIDENING = 35 * MINUTE;
const LONGEST_LOOP = 60;

/**
 * Cancels two opposing trains over the same hop, and as far to either side as it takes for each to reach
 * its turning point before the other is due to leave it. They must be made of the same types.
 */
export function exchangeOf(hop: Hop, opposing: Hop): Exchange | undefined {
  const { line, hops: ours } = hop.trip;
  if (!line || opposing.trip.line !== line || opposing.stage.path.from !== hop.stage.path.to) return;
  const theirs = opposing.trip.hops.toReversed();
  const first = ours.findLastIndex(
    (our, i) => i <= hop.call && our.departure + LEAST_TURN <= theirs[i].arrival,
  );
  const last = ours.findIndex((our, i) => i >= hop.call && theirs[i].departure + LEAST_TURN <= our.arrival);
  if (first < 0 || last < 0) return;
  if (hop.departure - ours[first].departure + ours[last].arrival - hop.arrival > MOST_WIDENING) return;

  const cuts = [ours.slice(first, last + 1), theirs.slice(first, last + 1).reverse()];
  if (!cuts.every(isOneTrain)) return;
  const [a, b] = [hop, opposing].map(({ duties }) =>
    duties.toSorted((x, y) => x.unit.type.length - y.unit.type.length),
  );
  if (a.length !== b.length || a.some((duty, i) => duty.unit.type !== b[i].unit.type)) return;
  const after = Math.min(ours[last].arrival, theirs[first].arrival);
  return { hops: cuts.flat(), pairs: a.map((duty, i) => [duty, b[i]]), after };
}

/**
 * The shortest way out and back that a duty can leave out, and that serves a purpose. It includes the hop
 * at an index of the duty.
 */
export function loopOf({ hops }: Duty, index: number, serves: (loop: Hop[]) => boolean): Hop[] | undefined {
  for (let size = 2; size <= LONGEST_LOOP; size++) {
    for (let first = Math.max(0, index - size + 1); first <= index && first + size <= hops.length; first++) {
      if (hops[first].stage.path.from !== hops[first + size - 1].stage.path.to) continue;
      const loop = hops.slice(first, first + size);
      if (isOneTrain(loop) && serves(loop)) return loop;
    }
  }
}

/** Whether the same duties are yet to work all these hops, and none of them does anything in between. */
function isOneTrain(hops: readonly Hop[]): boolean {
  const [{ duties }] = hops;
  const worksAll = (duty: Duty): boolean => {
    const first = duty.hops.indexOf(hops[0]);
    return hops.every(
      (hop, index) => duty.hops[first + index] === hop && hop.duties.length === duties.length,
    );
  };
  return duties.length > 0 && duties.every(worksAll);
}
