import type { Hop } from '../hops.ts';
import { loopsAround, trainOf } from '../loops.ts';
import type { Move, Option, Scene } from '../move.ts';
import { drop } from '../orders.ts';
import { turnAt } from '../stands.ts';
import { dropped, trainsOf } from '../wording.ts';

/** A late train turns before its terminus, so that it starts back on time. */
export const makeUpTime: Move = {
  title: { en: 'turn short to make up time', nl: 'kort keren om tijd in te halen' },
  *options(scene) {
    if (!['late-turnaround', 'double-booking'].includes(scene.conflict.kind)) return;
    for (const trouble of scene.troubles) {
      const { hops, hop } = trouble;
      const savesEnough = (loop: Hop[]): boolean => {
        const first = hops.indexOf(loop[0]);
        const ready = (hops[first - 1]?.arrives ?? scene.now) + turnAt(scene.railway, loop[0].from);
        return ready <= (hops[first + loop.length]?.departure ?? Infinity);
      };
      const loops = loopsAround(scene, trouble).filter(
        (loop) => loop[0] !== hop && isShortTurn(loop) && savesEnough(loop),
      );
      for (const loop of loops) yield turnBack(scene, loop, trainOf(trouble));
    }
  },
};

/** Leaving out whole trips is no short turn, but a cancellation. */
export const isShortTurn = (loop: readonly Hop[]): boolean =>
  loop[0].call > loop[0].piece.from && trainsOf(loop).length <= 2;

/** The units of a train leave out a way out and back. */
export function turnBack(scene: Scene, loop: readonly Hop[], units: readonly string[]): Option {
  const { say } = scene;
  const [train, station] = [say.train(loop[0].run.trip), say.station(loop[0].from)];
  const { en, nl } = dropped(say, loop, units);
  return {
    orders: drop(scene, loop, units),
    station: loop[0].from,
    trains: trainsOf(loop),
    sentence: { en: `turn ${train} at ${station}: ${en}`, nl: `keer ${train} in ${station}: ${nl}` },
  };
}
