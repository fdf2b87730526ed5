import { samePlace } from '../railway.ts';
import { type Hop, hasLeft, stopsAt } from './hops.ts';
import { lowestFirst, type Scene, type Trouble } from './move.ts';
import { dateOf } from './orders.ts';
import { standBefore } from './stands.ts';

/** How many hops before its trouble a unit may be taken out. */
const FURTHEST_BACK = 15;

/** A unit's hops from one of them to the end of that day's work. */
export function restOfDay({ hops, index, hop }: Trouble): Hop[] {
  return hops.slice(index).filter(({ piece }) => dateOf(piece) <= dateOf(hop.piece));
}

/** The work that a unit leaves out if it stays where it is, up to its next departure from there after `beyond`. */
export function loopFrom(scene: Scene, start: Trouble, beyond = start.index): Hop[] | undefined {
  const { station } = standBefore(scene, start);
  const rest = restOfDay(start);
  const back = rest.findIndex(
    ({ run, call, to }, at) =>
      start.index + at >= beyond && stopsAt(run, call + 1) && samePlace(scene.railway, to, station),
  );
  return back < 0 ? undefined : rest.slice(0, back + 1);
}

/** The ways out and back that include a unit's trouble and can still be left out, shortest first. */
export function loopsAround(scene: Scene, { hops, index }: Trouble): Hop[][] {
  const loops: Hop[][] = [];
  for (let first = index; first >= Math.max(0, index - FURTHEST_BACK); first--) {
    const hop = hops[first];
    if (hasLeft(scene, hop)) break;
    const loop = stopsAt(hop.run, hop.call) && loopFrom(scene, { hops, index: first, hop }, index);
    if (loop) loops.push(loop);
  }
  return lowestFirst(loops, (loop) => loop.reduce((sum, hop) => sum + hop.arrival - hop.departure, 0));
}

/** The units on the train that is in trouble. */
export const trainOf = ({ hop: { run, call } }: Trouble): string[] =>
  run.formations[call]?.pieces.map(({ rotation }) => rotation) ?? [];
