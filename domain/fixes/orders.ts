import type { Piece, Run } from '../derived/types.ts';
import type { EventOf } from '../events/schemas.ts';
import { arrivalAt, datedKey, departureFrom } from '../facts/calls.ts';
import { MINUTE, type Seconds } from '../time.ts';
import { type Hop, piecesOn } from './hops.ts';
import type { Order, Present } from './move.ts';
import type { Route } from './routes.ts';
import type { Stand } from './stands.ts';

/** No more trips than this are retimed for one delay. What is left over shows as conflicts. */
const MOST_RETIMINGS = 60;

export const wholeMinute = (time: Seconds): Seconds => Math.ceil(time / MINUTE) * MINUTE;

export const dateOf = ({ dutyKey, duty }: Piece): string => dutyKey.slice(0, -duty.length - 1);

const dutyOf = (piece: Piece): { duty: string; date: string } => ({ duty: piece.duty, date: dateOf(piece) });

export function swap({ say }: Present, a: Piece, b: Piece, after: Seconds): Order {
  return { type: 'duties.swapped', date: dateOf(a), duties: [a.duty, b.duty], after: say.iso(after) };
}

export function assign({ say }: Present, { piece, departure }: Hop, unit: string): Order {
  return { type: 'duty.assigned', ...dutyOf(piece), unit, after: say.iso(departure) };
}

export function cancel({ trip: { trip, date } }: Run, from: number, to: number): Order {
  return { type: 'trip.cancelled', trip, date, from, to };
}

/** Takes neighbouring hops from their unit. A hop is cancelled if no unit but those `withdrawn` is on it. */
export function drop({ say }: Present, hops: readonly Hop[], withdrawn: readonly string[]): Order[] {
  const stretches: { first: Hop; last: Hop; cancelled: boolean }[] = [];
  for (const hop of hops) {
    const cancelled = piecesOn(hop.run, hop.call).every(({ rotation }) => withdrawn.includes(rotation));
    const open = stretches.at(-1);
    const goesOn = cancelled
      ? open?.last.piece === hop.piece
      : open?.last.piece.dutyKey === hop.piece.dutyKey;
    if (goesOn && open?.cancelled === cancelled) open.last = hop;
    else stretches.push({ first: hop, last: hop, cancelled });
  }
  return stretches.map(({ first, last, cancelled }) =>
    cancelled
      ? cancel(first.run, first.call, last.call + 1)
      : {
          type: 'duty.cut',
          ...dutyOf(first.piece),
          after: say.iso(first.departure),
          until: say.iso(Math.max(last.arrival, last.departure + 1)),
        },
  );
}

/** Lets a train leave no earlier than a time, and likewise each later train that must then wait for its units or its driver. */
export function retime(
  { railway, say }: Present,
  start: Pick<Hop, 'run' | 'call'>,
  earliest: Seconds,
): Order[] {
  const orders: Order[] = [];
  const moved = new Map<string, readonly Seconds[]>();
  const queue = [{ run: start.run, call: start.call, time: earliest }];
  for (const { run, call, time } of queue) {
    const planned = moved.get(run.key) ?? run.planned;
    const moment = departureFrom(call);
    if (time <= planned[moment] || orders.length >= MOST_RETIMINGS) continue;
    const departure = wholeMinute(time);
    const times = planned.map((each, index) => (index < moment ? each : each + departure - planned[moment]));
    moved.set(run.key, times);
    orders.push({
      type: 'trip.retimed',
      trip: run.trip.trip,
      date: run.trip.date,
      call,
      departure: say.iso(departure),
    });
    for (const { a, b, sound, turnSeconds } of [...run.onward, ...run.crewOnward]) {
      if (!sound || a.to <= call || b.tripKey === run.key) continue;
      queue.push({
        run: railway.runs.get(b.tripKey) as Run,
        call: b.from,
        time: times[arrivalAt(a.to)] + turnSeconds,
      });
    }
  }
  return orders;
}

/** An id that no trip or duty of a day has. */
export function freshId({ railway: { facts } }: Present, date: string, stem: string): string {
  for (let count = 1; ; count++) {
    const id = `${stem.slice(0, 200)}${count > 1 ? `-${count}` : ''}`;
    if (!facts.trips.get(datedKey(date, id)) && !facts.duties.get(datedKey(date, id))) return id;
  }
}

/** One more leg for a unit, between two planned times. */
export interface Extra {
  readonly id: string;
  readonly date: string;
  readonly leg: EventOf<'duty.set'>['legs'][number];
  readonly departure: Seconds;
  readonly arrival: Seconds;
}

/** A unit gets a new duty. A duty without a unit takes the leg over from that new one, and keeps all its own. */
export function addLeg({ say }: Present, { unit, last, next }: Stand, extra: Extra): Order[] {
  const { id: duty, leg, departure, arrival } = extra;
  const piece = last ?? next;
  if (unit !== undefined || !piece) return [{ type: 'duty.set', duty, date: extra.date, unit, legs: [leg] }];
  const date = dateOf(piece);
  return [
    { type: 'duty.set', duty, date, legs: [{ ...leg, date: extra.date }] },
    ...[departure, arrival].map(
      (after): Order => ({ type: 'duties.swapped', date, duties: [piece.duty, duty], after: say.iso(after) }),
    ),
  ];
}

export function emptyRun(
  present: Present,
  stand: Stand,
  route: Route,
  departure: Seconds,
  date: string,
): Order[] {
  const { say } = present;
  const arrival = departure + route.seconds;
  const calls: EventOf<'trip.set'>['calls'] = [];
  for (let step: Route | undefined = route; step; step = step.onward) {
    const pass = step !== route && step.onward !== undefined;
    calls.push({ station: step.station, departure: say.iso(arrival - step.seconds), ...(pass && { pass }) });
  }
  const owner = stand.unit ?? (stand.last ?? stand.next)?.duty;
  const id = freshId(present, date, `E${say.iso(departure).slice(11, 16).replace(':', '')}-${owner}`);
  return [
    { type: 'trip.set', trip: id, date, empty: true, calls },
    ...addLeg(present, stand, { id, date, leg: { trip: id }, departure, arrival }),
  ];
}
