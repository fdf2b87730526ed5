import { findCall } from '../facts/calls.ts';
import type { Defect, Facing } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { compareText } from './rotations.ts';
import type { Link, Piece, Run } from './types.ts';

// Order and orientation are worked out when a rule asks, which is only for a train that parts or a faulty cab.

/** Whether a train that came in on one run's call leaves another's with its other end in front. */
export function reverses(inbound: Run, at: number, outbound: Run, from: number): boolean {
  const stated = outbound.trip.reversals?.[from];
  return stated ?? inbound.paths[at - 1].stations.at(-2) === outbound.paths[from].stations[1];
}

export function reversesOn({ runs }: Railway, { a, b }: Link): boolean {
  return reverses(runs.get(a.tripKey) as Run, a.to, runs.get(b.tripKey) as Run, b.from);
}

/** Whether a run faces the other way on one of its hops than on an earlier one. */
export function isTurned(run: Run, first: number, last: number): boolean {
  let turned = false;
  for (let call = first + 1; call <= last; call++) turned = turned !== reverses(run, call, run, call);
  return turned;
}

/** The train on a hop, one piece for each unit. */
export function unitsOn({ formations }: Run, hop: number): Piece[] {
  const formation = formations[hop];
  if (formation && formation.pieces.length === formation.types.length) return [...formation.pieces];
  const pieces = formations[hop]?.pieces ?? [];
  return pieces.filter((piece) => piece === pieces.find(({ rotation }) => rotation === piece.rotation));
}

/**
 * Coupled pieces from front to back on a hop, where that is known. Their positions say so, but the order in which
 * they came in together counts where they have none, or where a decision has put them here.
 */
export function orderOn(
  railway: Railway,
  run: Run,
  hop: number,
  pieces = unitsOn(run, hop),
): Piece[] | undefined {
  if (pieces.length < 2) return pieces;
  const listed = listedOrder(run, hop, pieces);
  if (listed) return listed;
  const positions = new Set(pieces.flatMap(({ position }) => position ?? []));
  const stated =
    positions.size === pieces.length
      ? pieces.toSorted((a, b) => Number(a.position) - Number(b.position))
      : undefined;
  const carried =
    !stated || pieces.some(({ decision }) => decision) ? carriedOrder(railway, run, pieces) : undefined;
  const order = carried ?? stated;
  return isTurned(run, carried ? pieces[0].from : 0, hop) ? order?.toReversed() : order;
}

/** By the last call up to a hop that gives an order, unless a decision has changed the train. */
function listedOrder(run: Run, hop: number, pieces: readonly Piece[]): Piece[] | undefined {
  const call = run.trip.orders?.findLastIndex((duties, at) => duties && at <= hop) ?? -1;
  const duties = run.trip.orders?.[call];
  if (!duties || pieces.some(({ duty, decision }) => decision || !duties.includes(duty))) return undefined;
  const order = pieces.toSorted((a, b) => duties.indexOf(a.duty) - duties.indexOf(b.duty));
  return isTurned(run, call, hop) ? order.reverse() : order;
}

/** As they leave the call at which they all start, if they all came in on one train. */
function carriedOrder(railway: Railway, run: Run, pieces: readonly Piece[]): Piece[] | undefined {
  const links = pieces.flatMap((piece) => run.links.find(({ b, sound }) => b === piece && sound) ?? []);
  const [first] = links;
  const together = ({ a, b }: Link): boolean =>
    a.tripKey === first.a.tripKey && a.to === first.a.to && b.from === first.b.from;
  if (links.length < pieces.length || !links.every(together)) return undefined;
  const inbound = railway.runs.get(first.a.tripKey) as Run;
  const order = orderOn(
    railway,
    inbound,
    first.a.to - 1,
    links.map(({ a }) => a),
  )?.map((piece) => (links.find(({ a }) => a === piece) as Link).b);
  return reversesOn(railway, first) ? order?.reverse() : order;
}

/** Which way a piece's unit faces on a hop. Undefined where no sound links lead there from what was reported. */
export function facingOn(
  railway: Railway,
  piece: Piece,
  hop: number,
): Pick<Facing, 'cab' | 'leads'> | undefined {
  const facing = railway.facts.facings.get(piece.rotation);
  const { pieces = [], links = [] } = railway.rotations.get(piece.rotation) ?? {};
  const call = ({ trip, from }: Piece): number =>
    facing?.call === undefined ? from : findCall(trip, facing.call);
  const anchor = pieces.find(
    (each) => each.tripKey === facing?.tripKey && each.from <= call(each) && call(each) < each.to,
  );
  if (!facing || !anchor) return undefined;

  const turnsWithin = (each: Piece, until: number): boolean =>
    isTurned(railway.runs.get(each.tripKey) as Run, each.from, until);
  let turned = turnsWithin(anchor, call(anchor)) !== turnsWithin(piece, hop);
  const [first, last] = [pieces.indexOf(anchor), pieces.indexOf(piece)].sort((a, b) => a - b);
  for (const each of pieces.slice(first, last)) {
    const link = links.find(({ a }) => a === each);
    if (!link?.sound) return undefined;
    turned = (turned !== turnsWithin(each, each.to - 1)) !== reversesOn(railway, link);
  }
  return { cab: facing.cab, leads: facing.leads !== turned };
}

/** Units that come to a call together, or leave it together, with the link by which they do. */
export interface Portion {
  readonly pieces: readonly Piece[];
  /** Undefined for units that stay on this run, and for those of which no more is known. */
  readonly link: Link | undefined;
  readonly staysOn: boolean;
}

/** The train that comes in at a call, parted by what its units do next. */
export function portionsAfter(run: Run, call: number): Portion[] {
  const linkOf = (piece: Piece) => run.onward.find(({ a, sound }) => a === piece && sound);
  return portions(
    unitsOn(run, call - 1),
    (piece) => piece.to > call,
    linkOf,
    ({ b }) => [b.tripKey, b.from],
    [run.key, call],
  );
}

/** The train that leaves a call, parted by what its units did before. */
export function portionsBefore(run: Run, call: number): Portion[] {
  const linkOf = (piece: Piece) => run.links.find(({ b, sound }) => b === piece && sound);
  return portions(
    unitsOn(run, call),
    (piece) => piece.from < call,
    linkOf,
    ({ a }) => [a.tripKey, a.to],
    [run.key, call],
  );
}

type Stop = readonly [tripKey: string, call: number];

function portions(
  pieces: readonly Piece[],
  passes: (piece: Piece) => boolean,
  linkOf: (piece: Piece) => Link | undefined,
  otherEnd: (link: Link) => Stop,
  here: Stop,
): Portion[] {
  const found = new Map<string, Portion>();
  for (const piece of pieces) {
    const link = passes(piece) ? undefined : linkOf(piece);
    const key = String(passes(piece) ? here : link && otherEnd(link));
    const staysOn = key === String(here);
    found.set(key, {
      pieces: [...(found.get(key)?.pieces ?? []), piece],
      link: staysOn ? undefined : link,
      staysOn,
    });
  }
  return [...found.values()];
}

/** Whether a rule asks for a run's order or orientation, which hang on all that its units did before. */
export function dependsOnOrder(railway: Railway, run: Run): boolean {
  return partingsOf(run).length > 0 || run.pieces.some((piece) => restrictionsOf(railway, piece).length > 0);
}

/** The defects that forbid a piece's unit to lead, in order of their ids. */
export function restrictionsOf({ facts }: Railway, { rotation }: Piece): Defect[] {
  const defects = facts.defects.find('unit', rotation).filter(({ effect }) => effect === 'not-leading');
  return defects.sort((a, b) => compareText(a.defect, b.defect));
}

/** The calls at which a run's train parts. */
export function partingsOf(run: Run): number[] {
  if (run.pieces.length < 2) return [];
  return [...new Set(run.pieces.map(({ to }) => to))].filter((call) => portionsAfter(run, call).length > 1);
}
