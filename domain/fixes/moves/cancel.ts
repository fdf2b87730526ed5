import type { Hop } from '../hops.ts';
import { loopsAround, restOfDay, trainOf } from '../loops.ts';
import type { Move, Option, Scene, Trouble } from '../move.ts';
import { cancel, drop } from '../orders.ts';
import { stretchAhead } from '../scene.ts';
import { hasDefect } from '../stands.ts';
import { dropped, trainsOf } from '../wording.ts';

/** A unit leaves out a way out and back, the rest of its trip, or the rest of its day. */
export const cancelTrains: Move = {
  title: { en: 'cancel', nl: 'opheffen' },
  lastResort: true,
  *options(scene) {
    const [trouble] = scene.troubles;
    if (!trouble) return yield* uncovered(scene);
    const { rotation } = trouble.hop.piece;
    const failed = hasDefect(scene.railway, rotation);
    // The others of a train run on without a unit that has failed, or is wanted elsewhere.
    const alone = failed || scene.appointment || scene.conflict.kind === 'location-break';
    const units = alone && scene.troubles.length === 1 ? [rotation] : trainOf(trouble);
    for (const hops of stretchesOf(scene, trouble, failed)) {
      yield {
        orders: drop(scene, hops, units),
        station: hops[0].from,
        trains: trainsOf(hops),
        sentence: dropped(scene.say, hops, units),
      };
    }
  },
};

function stretchesOf(scene: Scene, trouble: Trouble, failed: boolean): Hop[][] {
  const day = restOfDay(trouble);
  const trip = day.filter(({ piece }) => piece === trouble.hop.piece);
  const loops = loopsAround(scene, trouble);
  const until = scene.appointment?.end;
  const all = [
    ...(until === undefined ? [] : [day.filter(({ departure }) => departure < until)]),
    ...(failed ? [day] : []),
    ...loops.slice(0, 1),
    trip,
    day,
    ...loops.slice(1),
  ];
  return all.filter(
    (hops, at) => at === all.findIndex((each) => each[0] === hops[0] && each.length === hops.length),
  );
}

function* uncovered(scene: Scene): Generator<Option> {
  const { say } = scene;
  const stretch = stretchAhead(scene);
  if (!stretch || stretch.run.formations[stretch.call]?.pieces.length) return;
  const { run, call, to } = stretch;
  const [train, start, end] = [
    say.train(run.trip),
    ...[call, to].map((each) => say.station(run.trip.stations[each])),
  ];
  yield {
    orders: [cancel(run, call, to)],
    station: run.trip.stations[call],
    trains: [run.trip],
    sentence: {
      en: `cancel ${train} from ${start} to ${end}`,
      nl: `hef ${train} van ${start} tot ${end} op`,
    },
  };
}
