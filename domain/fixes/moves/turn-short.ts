import { comparePieces } from '../../derived/rotations.ts';
import type { Piece, Run } from '../../derived/types.ts';
import { departureFrom } from '../../facts/calls.ts';
import { HOUR, MINUTE, type Seconds } from '../../time.ts';
import { type Hop, hasLeft, hopsOf, isStopped, piecesOn, stopsAt } from '../hops.ts';
import { loopsAround, trainOf } from '../loops.ts';
import { lowestFirst, type Move, type Option, type Scene } from '../move.ts';
import { cancel, dateOf, retime, swap, wholeMinute } from '../orders.ts';
import { misfit, standBefore, turnAt } from '../stands.ts';
import { retimed } from '../wording.ts';
import { clearAt } from './accept-delay.ts';
import { isShortTurn, turnBack } from './make-up-time.ts';

/** How far apart two opposing trains may be, and how many calls further out than the blockage they may turn. */
const FURTHEST_APART = HOUR;
const WIDEST = 4;
const LONGEST_WAIT = 30 * MINUTE;
/** No train is turned for a blockage that ends this soon after it gets there. */
const WORTH_WAITING = 10 * MINUTE;

/** One train's share: the stretch that it leaves out, when its unit can start back, and the work it leaves. */
interface Side {
  readonly run: Run;
  readonly from: number;
  readonly to: number;
  readonly ready: Seconds;
  readonly onward: Hop | undefined;
}

/**
 * Two opposing trains are cancelled over the blockage, and each goes back as the other. Or one train turns
 * before it, and waits for its own way back.
 */
export const turnShort: Move = {
  title: { en: 'turn short', nl: 'kort keren' },
  *options(scene) {
    const [trouble] = scene.troubles;
    if (scene.conflict.kind !== 'blocked-route' || !trouble) return;
    if (clearAt(scene, trouble) <= Math.max(scene.now, trouble.hop.leaves) + WORTH_WAITING) return;
    const [best, ...others] = lowestFirst(exchangesFor(scene, trouble.hop), (sides) => doubt(scene, sides));
    if (best) yield optionOf(scene, best);
    for (const loop of loopsAround(scene, trouble).filter(isShortTurn).slice(0, 1))
      yield turnBack(scene, loop, trainOf(trouble));
    for (const sides of others) yield optionOf(scene, sides);
  },
};

function exchangesFor(scene: Scene, { run, call, departure }: Hop): [Side, Side][] {
  const { runs, facts } = scene.railway;
  const { stations } = run.trip;
  const blockages = run.obstacles.filter(({ hop }) => hop === call).map(({ blockage }) => blockage);
  const blockedOn = (each: Run): number[] =>
    each.obstacles.filter(({ blockage }) => blockages.includes(blockage)).map(({ hop }) => hop);
  const beyond = Math.max(...blockedOn(run)) + 1;
  const starts = [...stations.keys()].filter((each) => each <= call && each >= call - WIDEST);
  const ends = [...stations.keys()].filter((each) => each >= beyond && each <= beyond + WIDEST);
  const sideOf = sides(scene);

  const exchanges: [Side, Side][] = [];
  for (const other of runs.values(facts.trips.hash('station').keys(stations[call]))) {
    const meets = other.trip.stations.indexOf(stations[call]);
    if (other === run || Math.abs(other.planned[departureFrom(meets)] - departure) > FURTHEST_APART) continue;
    for (const to of ends) {
      const enters = other.trip.stations.indexOf(stations[to]);
      if (enters < 0 || enters >= meets) continue;
      for (const from of starts) {
        const leaves = other.trip.stations.indexOf(stations[from], enters);
        const [ours, theirs] = leaves < 0 ? [] : [sideOf(run, from, to), sideOf(other, enters, leaves)];
        if (ours && theirs && Math.max(waitOf(ours, theirs), waitOf(theirs, ours)) <= LONGEST_WAIT)
          exchanges.push([ours, theirs]);
      }
    }
  }
  return exchanges;
}

/** Gives a train's side of an exchange, if it can get to that stretch, has not begun it, and stops at both its ends. */
function sides(scene: Scene): (run: Run, from: number, to: number) => Side | undefined {
  const known = new Map<string, Hop[]>();
  return (run, from, to) => {
    const piece = piecesOn(run, from).find((each) => each.to >= to);
    if (!piece || !stopsAt(run, from) || !stopsAt(run, to) || hasLeft(scene, { run, call: from })) return;
    const hops = known.getOrInsertComputed(piece.rotation, (rotation) => hopsOf(scene.railway, rotation));
    const index = hops.findIndex((hop) => hop.piece === piece && hop.call === from);
    const hop = hops[index];
    if (isStopped(scene, piece.rotation, hop.departure)) return;
    const ready =
      from === piece.from
        ? standBefore(scene, { hops, index, hop }).ready
        : Math.max(scene.now, hops[index - 1].arrives + turnAt(scene.railway, hop.from));
    return { run, from, to, ready, onward: hops[index + to - from] };
  };
}

/** How long the rest of one train must wait for the unit of the other. */
const waitOf = ({ onward }: Side, { ready }: Side): Seconds =>
  Math.max(0, ready - (onward?.departure ?? Infinity));

const unitsOf = ({ run, from }: Side): Piece[] =>
  piecesOn(run, from).toSorted((a, b) => (b.type?.seats ?? 0) - (a.type?.seats ?? 0) || comparePieces(a, b));

/** Lower for less cancelled, less waiting and trains that are more alike. It counts in kilometres. */
function doubt({ routes }: Scene, [a, b]: [Side, Side]): number {
  const [ours, theirs] = [unitsOf(a), unitsOf(b)];
  const unlike =
    Math.min(3, misfit(theirs[0].type, ours[0].type)) + 3 * Math.abs(ours.length - theirs.length);
  return (
    2 * routes.km(a.run, a.from, a.to) +
    (1.5 * (waitOf(a, b) + waitOf(b, a))) / MINUTE +
    40 * (unlike + Number(a.run.trip.line !== b.run.trip.line))
  );
}

function optionOf(scene: Scene, [a, b]: [Side, Side]): Option {
  const { say } = scene;
  const resumptions = [
    [a, b],
    [b, a],
  ].flatMap(([{ onward }, { ready }]) => {
    if (!onward) return [];
    const orders = retime(scene, onward, ready);
    const time = orders.length > 0 ? wholeMinute(ready) : onward.departure;
    return { orders, time, words: retimed(say, onward, orders) };
  });
  const after = Math.min(...resumptions.map(({ time }) => time));
  const theirs = unitsOf(b);
  const swaps = unitsOf(a).flatMap((piece, index) => {
    const other = theirs.at(index);
    const differs = other && other.duty !== piece.duty && dateOf(other) === dateOf(piece);
    return differs && after < Infinity ? swap(scene, piece, other, after) : [];
  });
  const [ourTrain, theirTrain] = [a, b].map(({ run }) => say.train(run.trip));
  const [near, far] = [a.from, a.to].map((call) => say.station(a.run.trip.stations[call]));
  const [en, nl] = (['en', 'nl'] as const).map((language) =>
    resumptions.map(({ words }) => words[language]).join(''),
  );
  return {
    orders: [
      ...[a, b].map(({ run, from, to }) => cancel(run, from, to)),
      ...resumptions.flatMap(({ orders }) => orders),
      ...swaps,
    ],
    station: a.run.trip.stations[a.from],
    trains: [a.run.trip, b.run.trip],
    sentence: {
      en: `turn ${ourTrain} at ${near} and ${theirTrain} at ${far}, each to go back as the other, and cancel both in between${en}`,
      nl: `keer ${ourTrain} in ${near} en ${theirTrain} in ${far} op elkaar, en hef beide daartussen op${nl}`,
    },
  };
}
