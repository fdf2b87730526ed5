import { samePlace } from '../../railway.ts';
import { MINUTE } from '../../time.ts';
import { type Hop, hopsOf, piecesOn } from '../hops.ts';
import { loopFrom, restOfDay } from '../loops.ts';
import { lowestFirst, type Move, type Option, type Scene, type Trouble } from '../move.ts';
import { assign, drop, retime } from '../orders.ts';
import { handoversOf } from '../scene.ts';
import { availableUpTo, hasDefect, misfit, type Stand, standBefore } from '../stands.ts';
import { nameOf, retimed, stretchOf, trainsOf } from '../wording.ts';

/** A double set runs as a single one: the unit in trouble stays behind, or a sound one is freed to replace it. */
export const splitSet: Move = {
  title: { en: 'split a double set', nl: 'trein splitsen' },
  *options(scene) {
    const handovers = handoversOf(scene);
    for (const handover of handovers) yield* leaveBehind(scene, handover);
    for (const handover of handovers) yield* borrow(scene, handover);
  },
};

const isDouble = ({ run, call, piece }: Hop): boolean =>
  piecesOn(run, call).some(({ rotation }) => rotation !== piece.rotation);

const allowsSplit = ({ railway }: Scene, station: string): boolean =>
  railway.facts.stations.get(station)?.coupling !== false;

function* leaveBehind(scene: Scene, handover: Trouble): Generator<Option> {
  const { hop } = handover;
  const { station } = standBefore(scene, handover);
  if (!isDouble(hop) || (station === hop.from && !allowsSplit(scene, station))) return;
  const rest = restOfDay(handover);
  const loop = loopFrom(scene, handover);
  const single = rest.findIndex((each) => !isDouble(each));
  const coupled = single < 0 ? rest : rest.slice(0, single);
  const returns = loop && loop.length < coupled.length && !hasDefect(scene.railway, hop.piece.rotation);
  for (const hops of returns ? [loop, coupled] : [coupled]) {
    const [unit, stretch, place] = [
      nameOf(hop.piece),
      stretchOf(scene.say, hops),
      scene.say.station(station),
    ];
    yield {
      orders: drop(scene, hops, []),
      station,
      trains: trainsOf(hops),
      sentence: {
        en: `leave ${unit.en} at ${place}, and run ${stretch.en} without it`,
        nl: `laat ${unit.nl} in ${place} staan, en rijd ${stretch.nl} korter`,
      },
    };
  }
}

function* borrow(scene: Scene, { hop }: Trouble): Generator<Option> {
  const { railway, say, now } = scene;
  if (!allowsSplit(scene, hop.from)) return;
  const suits = ({ unit, station, ready, next, type }: Stand): boolean =>
    unit !== undefined &&
    unit !== hop.piece.unit &&
    next !== undefined &&
    next.tripKey !== hop.run.key &&
    ready <= Math.max(now, hop.leaves) &&
    misfit(type, hop.piece.type) < Infinity &&
    samePlace(railway, station, hop.from);
  for (const stand of lowestFirst(
    availableUpTo(scene, hop.departure, hop.departure - 15 * MINUTE, suits),
    ({ type }) => misfit(type, hop.piece.type),
  )) {
    const hops = hopsOf(railway, stand.rotation);
    const index = hops.findIndex(({ piece }) => piece === stand.next);
    const given = restOfDay({ hops, index, hop: hops[index] });
    if (!given.every(isDouble)) continue;
    const held = retime(scene, hop, stand.ready);
    const [unit, stretch, late] = [nameOf(stand), stretchOf(say, given), retimed(say, hop, held)];
    const [station, train] = [say.station(hop.from), say.train(hop.run.trip)];
    yield {
      orders: [...drop(scene, given, []), assign(scene, hop, stand.rotation), ...held],
      station: hop.from,
      trains: [hop.run.trip, given[0].run.trip],
      sentence: {
        en: `at ${station}, detach ${unit.en} for ${train} and the rest of duty ${hop.piece.duty}; run ${stretch.en} without it${late.en}`,
        nl: `koppel in ${station} ${unit.nl} af voor ${train} en de rest van dienst ${hop.piece.duty}; rijd ${stretch.nl} korter${late.nl}`,
      },
    };
  }
}
