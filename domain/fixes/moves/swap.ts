import { destinationOf, originOf } from '../../derived/rotations.ts';
import type { Link, Piece } from '../../derived/types.ts';
import { samePlace } from '../../railway.ts';
import { MINUTE, type Seconds } from '../../time.ts';
import { isStopped } from '../hops.ts';
import { lowestFirst, type Move, type Option, type Scene, type Trouble } from '../move.ts';
import { dateOf, retime, swap } from '../orders.ts';
import { handoversOf } from '../scene.ts';
import { availableUpTo, hasDefect, isSpare, misfit, type Stand, standBefore, turnAt } from '../stands.ts';
import { NO_WORDS, nameOf, retimed } from '../wording.ts';

interface Pairing {
  readonly handover: Trouble;
  readonly own: Stand;
  readonly other: Stand;
  /** A piece of the other's duty, and its next one if that is on the same day. */
  readonly piece: Piece;
  readonly next: Piece | undefined;
}

/** Two units exchange the rest of their duties, for good or until they next stand at one place. */
export const swapDuties: Move = {
  title: { en: 'swap duties', nl: 'diensten ruilen' },
  *options(scene) {
    const pairings = handoversOf(scene).flatMap((handover) => pairingsAt(scene, handover));
    for (const pairing of lowestFirst(pairings, doubt)) {
      yield optionOf(scene, pairing);
      const back = !scene.appointment && meetingOf(scene, pairing);
      if (back) yield optionOf(scene, pairing, back);
    }
  },
};

function pairingsAt(scene: Scene, handover: Trouble): Pairing[] {
  const { railway, now } = scene;
  const { hops, index, hop } = handover;
  if (hop.piece.standIn || hasDefect(railway, hop.piece.rotation)) return [];
  if (isStopped(scene, hop.piece.rotation, hop.departure)) return [];
  const own = standBefore(scene, handover);
  const date = dateOf(hop.piece);
  const canTurn = ({ last, station }: Stand, departure: Seconds): boolean =>
    !last || (last === hop.piece ? hops[index - 1] : last).arrival + turnAt(railway, station) <= departure;
  const suits = (other: Stand): boolean =>
    other.rotation !== own.rotation &&
    other.ready <= Math.max(now, hop.leaves) &&
    samePlace(railway, other.station, hop.from) &&
    canTurn(other, hop.departure) &&
    servesWorkshop(scene, other);

  return availableUpTo(scene, hop.departure, own.ready, suits).flatMap((other) => {
    const next = isSpare(other, date) ? undefined : other.next;
    const piece = next ?? (other.unit === undefined ? other.last : undefined);
    if (!piece || dateOf(piece) !== date || piece.duty === hop.piece.duty) return [];
    if (next && !(samePlace(railway, originOf(next), own.station) && canTurn(own, next.departure))) return [];
    return { handover, own, other, piece, next };
  });
}

/** A unit that is due at a workshop is helped only by a duty that takes it there in time, or lets it stay there. */
function servesWorkshop({ railway, appointment }: Scene, { rotation, station, next }: Stand): boolean {
  if (!appointment) return true;
  const last = railway.rotations
    .get(rotation)
    ?.pieces.findLast(({ departure }) => departure < appointment.end);
  if (!last || !next || last.departure < next.departure)
    return samePlace(railway, station, appointment.station);
  return last.arrival <= appointment.start && samePlace(railway, destinationOf(last), appointment.station);
}

/** Lower where neither train need wait, and the types are alike. */
function doubt({ handover, own, other, next }: Pairing): number {
  const waits =
    Math.max(0, other.ready - handover.hop.departure) +
    Math.max(0, own.ready - (next?.departure ?? Infinity));
  return waits + 10 * MINUTE * Math.min(3, misfit(other.type, own.type));
}

/** The first two turns after the swap at which both units stand at one place. */
function meetingOf({ railway }: Scene, { handover: { hop }, next }: Pairing): [Link, Link] | undefined {
  if (!next) return undefined;
  const turns = (piece: Piece): Link[] =>
    (railway.rotations.get(piece.rotation)?.links ?? []).filter(
      ({ a, b, through }) => !through && a.departure >= piece.departure && b.dutyKey === piece.dutyKey,
    );
  const theirs = turns(next);
  for (const our of turns(hop.piece)) {
    const station = originOf(our.b);
    const their = theirs.find(
      ({ a, b }) =>
        samePlace(railway, originOf(b), station) &&
        Math.max(a.arrival, our.a.arrival) + turnAt(railway, station) <=
          Math.min(b.departure, our.b.departure),
    );
    if (their) return [our, their];
  }
  return undefined;
}

function optionOf(
  scene: Scene,
  { handover: { hop }, own, other, piece, next }: Pairing,
  back?: [Link, Link],
): Option {
  const { say, now } = scene;
  const swapFrom = (...times: Seconds[]) => swap(scene, hop.piece, piece, Math.min(...times));
  const held = hop.leaves < now ? retime(scene, hop, other.ready) : [];
  const [ours, theirs, late] = [nameOf(own), nameOf(other), retimed(say, hop, held)];
  const [station, train] = [say.station(hop.from), say.train(hop.run.trip)];
  const inReturn = next && {
    en: `, and ${ours.en} on ${say.train(next.trip)}`,
    nl: `, en ${ours.nl} op ${say.train(next.trip)}`,
  };
  const exchange =
    next?.trip === hop.run.trip
      ? {
          en: `let ${theirs.en} and ${ours.en} exchange duties on ${train}`,
          nl: `laat in ${station} ${theirs.nl} en ${ours.nl} op ${train} van dienst ruilen`,
        }
      : {
          en: `put ${theirs.en} on ${train}${(inReturn ?? NO_WORDS).en}`,
          nl: `zet in ${station} ${theirs.nl} op ${train}${(inReturn ?? NO_WORDS).nl}`,
        };
  const where = back && `${say.station(originOf(back[0].b))}`;
  const before = back?.map(({ b }) => say.train(b.trip));
  const again = before && {
    en: `; swap back at ${where} before ${before.join(' and ')}`,
    nl: `; ruil in ${where} terug vóór ${before.join(' en ')}`,
  };
  return {
    orders: [
      swapFrom(hop.departure, next?.departure ?? Infinity),
      ...(back ? [swapFrom(...back.map(({ b }) => b.departure))] : []),
      ...held,
    ],
    station: hop.from,
    trains: [hop.run.trip, ...(next ? [next.trip] : [])],
    sentence: {
      en: `at ${station}, ${exchange.en}${(again ?? NO_WORDS).en}${late.en}`,
      nl: `${exchange.nl}${(again ?? NO_WORDS).nl}${late.nl}`,
    },
  };
}
