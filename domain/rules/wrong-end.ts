import {
  orderOn,
  type Portion,
  partingsOf,
  portionsAfter,
  reverses,
  reversesOn,
} from '../derived/composition.ts';
import type { Piece, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { formationCause } from './hops.ts';
import type { Finding, TripRule } from './rule.ts';

/** A portion of a train that parts, with when and which way it leaves. */
interface Leaving extends Portion {
  readonly departure: Seconds;
  readonly backwards: boolean;
}

/** A train parts, and a portion must leave, too soon for shunting, past a unit that is still there. */
export const wrongEnd: TripRule = {
  kind: 'wrong-end',
  lacks(run, railway) {
    return partingsOf(run).some((call) => !orderOn(railway, run, call - 1))
      ? {
          en: 'a train that parts, with its units in an unknown order',
          nl: 'een trein die splitst, met een onbekende volgorde van het materieel',
        }
      : undefined;
  },
  check: (run, forecast, railway) =>
    partingsOf(run).flatMap((call): Finding[] => {
      const order = orderOn(railway, run, call - 1);
      const stuck =
        order &&
        firstStuck(
          order,
          leaving(run, call, railway),
          run.planned[arrivalAt(call)] + railway.settings.shuntSeconds,
        );
      if (!stuck) return [];
      const { trip } = run;
      const { portion, obstacle, behind } = stuck;
      const onward = portion.link?.b.trip ?? trip;
      const decided = formationCause(
        [...order, ...run.onward.flatMap(({ a, b }) => (a.to === call ? b : []))],
        run.cuts,
      );
      return [
        {
          key: `${run.key}\n${call}`,
          severity: 'major',
          station: trip.stations[call],
          dueAt: portion.departure,
          trips: [...new Set([trip.trip, onward.trip])],
          pieces: order,
          cause: decided,
          endsAt: Math.max(
            portion.departure,
            forecast.times[portion.staysOn ? departureFrom(call) : arrivalAt(call)],
          ),
          explain: {
            en: (say) =>
              `${say.who(behind)} must leave ${say.station(trip.stations[call])} on ${say.train(onward)} at ` +
              `${say.time(portion.departure)}, but ${say.name(obstacle)} stands in its way.`,
            nl: (say) =>
              `${say.who(behind)} moet om ${say.time(portion.departure)} als trein ${say.train(onward)} uit ` +
              `${say.station(trip.stations[call])} vertrekken, maar ${say.name(obstacle)} staat in de weg.`,
          },
        },
      ];
    }),
};

function leaving(run: Run, call: number, railway: Railway): Leaving[] {
  return portionsAfter(run, call).map((portion) => {
    const { link, staysOn } = portion;
    if (link) return { ...portion, departure: link.b.departure, backwards: reversesOn(railway, link) };
    const departure = staysOn ? run.planned[departureFrom(call)] : Infinity;
    return { ...portion, departure, backwards: staysOn && reverses(run, call, run, call) };
  });
}

function firstStuck(order: readonly Piece[], portions: Leaving[], shuntedBy: Seconds) {
  const departureOf = (piece: Piece): Seconds =>
    portions.find(({ pieces }) => pieces.includes(piece))?.departure ?? Infinity;
  for (const portion of portions.sort(
    (a, b) => a.departure - b.departure || Number(a.backwards) - Number(b.backwards),
  )) {
    if (portion.departure >= shuntedBy) break;
    const queue = portion.backwards ? order.toReversed() : order;
    const last = queue.findLastIndex((piece) => portion.pieces.includes(piece));
    const obstacle = queue.slice(0, last).find((piece) => departureOf(piece) > portion.departure);
    if (obstacle) return { portion, obstacle, behind: queue[last] };
  }
  return undefined;
}
