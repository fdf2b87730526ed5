import { departureFrom } from '../../facts/calls.ts';
import { samePlace } from '../../railway.ts';
import { HOUR, type Seconds } from '../../time.ts';
import { hasLeft, stopsAt } from '../hops.ts';
import type { Move, Option, Scene, Trouble } from '../move.ts';
import { retime, wholeMinute } from '../orders.ts';
import { handoversOf } from '../scene.ts';
import { turnAt } from '../stands.ts';
import { knockOn } from '../wording.ts';

const LONGEST_DELAY = 3 * HOUR;

/** A train is planned to leave when it can: once its unit and driver are ready, or the blockage ahead is over. */
export const acceptDelay: Move = {
  title: { en: 'accept the delay', nl: 'vertraging accepteren' },
  *options(scene) {
    if (scene.troubles.length > 0) yield* waitFor(scene, scene.troubles);
    // A delay that is only passed on can also be accepted at the turn where it first tells.
    const first =
      scene.conflict.kind === 'late-turnaround' &&
      handoversOf(scene).findLast((each) => turnsLate(scene, each));
    if (first && !scene.troubles.some(({ hop }) => hop === first.hop)) yield* waitFor(scene, [first]);
  },
};

const turnsLate = ({ railway }: Scene, { hops, index, hop }: Trouble): boolean =>
  index > 0 &&
  hops[index - 1].arrives + turnAt(railway, hop.from) > hop.departure &&
  hop.leaves > hop.departure;

function* waitFor(scene: Scene, troubles: readonly Trouble[]): Generator<Option> {
  const { say, conflict } = scene;
  const { run, call: due, departure } = troubles[0].hop;
  if (conflict.kind.endsWith('-clash')) return;
  const blocked = conflict.kind === 'blocked-route';
  const earliest = Math.max(
    scene.now,
    awaited(scene, troubles[0]),
    ...troubles.map((each) => (blocked ? clearAt : readyAt)(scene, each)),
  );
  if (earliest <= departure || earliest > departure + LONGEST_DELAY) return;

  // A train is held at a platform, where it still has one ahead.
  let call = due;
  while (call > 0 && !stopsAt(run, call) && !hasLeft(scene, { run, call: call - 1 })) call--;
  const planned = run.planned[departureFrom(call)];
  const time = wholeMinute(planned + earliest - departure);
  const orders = retime(scene, { run, call }, time);
  const [train, station] = [say.train(run.trip), say.station(run.trip.stations[call])];
  const [when, later] = [say.forecast(time, planned), knockOn(orders)];
  yield {
    orders,
    station: run.trip.stations[call],
    trains: [run.trip],
    sentence: blocked
      ? {
          en: `hold ${train} at ${station} until ${when}, when the line is clear${later.en}`,
          nl: `houd ${train} in ${station} vast tot ${when}, als de versperring voorbij is${later.nl}`,
        }
      : {
          en: `let ${train} leave ${station} at ${when}${later.en}`,
          nl: `laat ${train} om ${when} uit ${station} vertrekken${later.nl}`,
        },
  };
}

/** The waits that no forecast knows of: for a driver who is away, and for the time that coupling takes. */
function awaited({ conflict }: Scene, { hop: { run, call, departure, arrives } }: Trouble): Seconds {
  if (conflict.kind === 'coupling-not-possible') return departure + (conflict.shortfall ?? 0);
  if (conflict.kind !== 'crew-missing') return -Infinity;
  const absences = run.drivers.flatMap(({ from, to, absences }) =>
    from <= call && call < to ? absences : [],
  );
  return Math.max(...absences.filter(({ start }) => start < arrives).map(({ end }) => end));
}

/** When the blockages on a hop are over. */
export function clearAt(_: Scene, { hop }: Trouble): Seconds {
  const ahead = hop.run.obstacles.filter(
    (each) => each.hop === hop.call && each.blockage.start < hop.arrives,
  );
  return Math.max(...ahead.map(({ blockage }) => blockage.end ?? Infinity));
}

/** The forecast knows of every wait, but for a unit that is booked on two trains at once. */
function readyAt({ railway }: Scene, { hops, index, hop }: Trouble): Seconds {
  const before = hops[index - 1];
  const overlaps = before && before.arrival > hop.departure && samePlace(railway, before.to, hop.from);
  return overlaps ? before.arrives + turnAt(railway, hop.from) : hop.leaves;
}
