import { type Railway, straightMetres } from '../../railway.ts';
import { HOUR, MINUTE, type Seconds } from '../../time.ts';
import {
  arrivalOf,
  connects,
  departureOf,
  driversAt,
  endOf,
  expectedArrival,
  isAway,
  type Roster,
  reroster,
  type Stint,
  startOf,
  workAtStake,
} from '../drivers.ts';
import { lowestFirst, type Move, type Scene } from '../move.ts';

/** No relief makes a driver's day longer than this. */
const LONGEST_DAY = 10 * HOUR;
/** The plan does not say where a driver with no work is. */
const CALL_OUT = 30 * MINUTE;
/** For a taxi: the wait for it, and its speed as the crow flies. */
const TAXI_WAIT = 10 * MINUTE;
const TAXI_METRES_A_SECOND = 14;

/** Two drivers exchange the rest of their duties, each taking over where the other should have been. */
export const swapDrivers: Move = {
  title: { en: 'swap drivers', nl: 'machinisten ruilen' },
  ofDrivers: true,
  *options(scene) {
    const { railway, say } = scene;
    const own = workAtStake(scene)?.own;
    if (!own || own.done.length === 0 || isAway(own, own.ahead[0])) return;
    const [stint] = own.ahead;
    const others = driversAt(scene, stint, own).filter(
      ({ done, ahead: [next] }) =>
        next && connects(railway, done.at(-1), stint) && connects(railway, own.done.at(-1), next),
    );
    const finish = ({ ahead }: Roster): Seconds => arrivalOf(ahead[ahead.length - 1]);
    const doubt = (other: Roster): number =>
      10 * lateness(railway, other, stint) + Math.abs(finish(other) - finish(own));
    for (const other of lowestFirst(others, doubt)) {
      const [next] = other.ahead;
      const [ours, theirs] = [stint, next].map(({ run }) => say.train(run.trip));
      const [here, there] = [stint, next].map((each) => say.station(startOf(each)));
      yield {
        orders: [
          reroster(other, own.ahead),
          reroster(own, [{ ...next, travels: false }, ...other.ahead.slice(1)]),
        ],
        station: startOf(stint),
        trains: [stint.run.trip, next.run.trip],
        sentence: {
          en: `let driver ${other.crewDuty} take ${ours} from ${here}, and driver ${own.crewDuty} take ${theirs} from ${there}, each with the rest of the other's duty`,
          nl: `laat machinist ${other.crewDuty} ${ours} vanaf ${here} rijden, en machinist ${own.crewDuty} ${theirs} vanaf ${there}, elk met de rest van de dienst van de ander`,
        },
      };
    }
  },
};

/** A driver who has a break there, has finished there, or has no work at all takes over some trains. */
export const relieveDriver: Move = {
  title: { en: 'relieve the driver', nl: 'machinist aflossen' },
  ofDrivers: true,
  *options(scene) {
    const { railway, say } = scene;
    const { work, own } = workAtStake(scene) ?? {};
    if (!work) return;
    const [stint] = work;
    const reliefs = driversAt(scene, stint, own).flatMap((relief) => {
      const share = shareFor(scene, relief, work);
      return share.length > 0 ? { relief, share } : [];
    });
    const doubt = ({ relief, share }: (typeof reliefs)[number]): number =>
      lateness(railway, relief, stint) - share.length;
    for (const { relief, share } of lowestFirst(reliefs, doubt)) {
      const last = share[share.length - 1];
      const [from, to] = [say.station(startOf(stint)), say.station(endOf(last))];
      const trains = share.map(({ run }) => run.trip);
      const numbers = say.list(trains.map((trip) => say.train(trip)));
      yield {
        orders: [
          reroster(relief, [...share, ...relief.ahead]),
          ...(own ? [reroster(own, work.slice(share.length))] : []),
        ],
        station: startOf(stint),
        trains,
        sentence: {
          en: `let driver ${relief.crewDuty} take ${numbers} from ${from} to ${to}`,
          nl: `laat machinist ${relief.crewDuty} ${numbers} rijden van ${from} tot ${to}`,
        },
      };
    }
  },
};

/** A stranded driver goes by road to the next train. */
export const sendDriver: Move = {
  title: { en: 'send the driver by taxi', nl: 'machinist per taxi' },
  ofDrivers: true,
  *options(scene) {
    const { railway, say, now } = scene;
    const own = workAtStake(scene)?.own;
    const last = own?.done.at(-1);
    if (!own || !last || scene.conflict.kind !== 'crew-connection') return;
    const [stint, ...later] = own.ahead;
    const metres = straightMetres(railway, endOf(last), startOf(stint)) ?? 0;
    const leaves = Math.max(now, expectedArrival(railway, last)) + TAXI_WAIT;
    const arrives = leaves + metres / TAXI_METRES_A_SECOND;
    if (metres <= railway.settings.samePlaceMetres || arrives > departureOf(stint)) return;
    const [from, to, train] = [
      say.station(endOf(last)),
      say.station(startOf(stint)),
      say.train(stint.run.trip),
    ];
    yield {
      orders: [reroster(own, [{ ...stint, travels: true }, ...later])],
      station: endOf(last),
      trains: [stint.run.trip],
      sentence: {
        en: `send driver ${own.crewDuty} by taxi from ${from} at ${say.time(leaves)} to ${to}, for ${train}`,
        nl: `stuur machinist ${own.crewDuty} om ${say.time(leaves)} per taxi van ${from} naar ${to}, voor ${train}`,
      },
    };
  },
};

function lateness(railway: Railway, { done }: Roster, stint: Stint): Seconds {
  const last = done.at(-1);
  return last ? Math.max(0, expectedArrival(railway, last) - departureOf(stint)) : 0;
}

/** The most of some work that a driver can do, and still be back for their own. */
function shareFor({ railway, now }: Scene, relief: Roster, work: readonly Stint[]): Stint[] {
  const { done, ahead } = relief;
  const canStart =
    done.length > 0 ? connects(railway, done.at(-1), work[0]) : now + CALL_OUT <= departureOf(work[0]);
  if (!canStart) return [];
  const latest = departureOf(done[0] ?? work[0]) + LONGEST_DAY;
  const end = work.findLastIndex(
    (stint) => arrivalOf(stint) <= latest && !isAway(relief, stint) && connects(railway, stint, ahead[0]),
  );
  return work.slice(0, end + 1);
}
