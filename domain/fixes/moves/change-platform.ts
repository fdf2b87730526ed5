import { platformOf } from '../../derived/occupation.ts';
import type { Run } from '../../derived/types.ts';
import { arrivalAt, departureFrom } from '../../facts/calls.ts';
import { MINUTE } from '../../time.ts';
import { forecastFor } from '../hops.ts';
import { lowestFirst, type Move, type Option, type Scene } from '../move.ts';

/** A platform counts as taken from this long before a train until this long after it. */
const CLEARANCE = 2 * MINUTE;

type Stop = NonNullable<Scene['place']>;

/** A train whose platform is too short, closed or taken calls at another, which is long enough, open and free. */
export const changePlatform: Move = {
  title: { en: 'change platform', nl: 'spoor wijzigen' },
  *options(scene) {
    const { railway, conflict, place, clash } = scene;
    if (!['too-long', 'platform-clash'].includes(conflict.kind) || !place) return;
    const stops = clash?.map(({ tripKey, call }) => ({ run: railway.runs.get(tripKey) as Run, call }));
    const each = (stops ?? [place]).map((stop) => [...optionsFor(scene, stop)]);
    yield* lowestFirst(each.flat(), (option) => Math.max(...each.map((list) => list.indexOf(option))));
  },
};

function* optionsFor(scene: Scene, stop: Stop): Generator<Option> {
  const { railway, say, conflict, now } = scene;
  const stops = conflict.kind === 'too-long' ? [stop] : withTurns(scene, stop);
  const isIn = ({ run, call }: Stop): boolean => {
    const { times, lastActual } = forecastFor(railway, run);
    return lastActual >= arrivalAt(call) || times[arrivalAt(call)] < now;
  };
  if (stops.some(isIn)) return;

  const { run, call } = stop;
  const lengths = [run.formations[call - 1], run.formations[call]].map(
    (formation) => formation?.types.reduce((sum, type) => sum + (type?.length ?? 0), 0) ?? 0,
  );
  const taken = new Set(stops.flatMap((each) => [...takenAround(scene, each.run, each.call)]));
  const fitting = (railway.facts.stations.get(conflict.station)?.platforms ?? []).filter(
    ({ platform, length = 0 }) => length >= Math.max(...lengths) && !taken.has(platform),
  );
  const trains = stops.map((each) => each.run.trip);
  const [numbers, station] = [say.list(trains.map((trip) => say.train(trip))), say.station(conflict.station)];
  for (const { platform } of lowestFirst(fitting, ({ length = 0 }) => length)) {
    yield {
      orders: stops.map(({ run: { trip }, call }) => ({
        type: 'trip.replatformed',
        trip: trip.trip,
        date: trip.date,
        call,
        platform,
      })),
      station: conflict.station,
      trains,
      sentence: {
        en: `move ${numbers} to platform ${platform} at ${station}`,
        nl: `neem ${numbers} in ${station} op spoor ${platform}`,
      },
    };
  }
}

/** A unit that turns on its platform takes the train that it comes in on, or leaves as, along to the new one. */
function withTurns({ railway }: Scene, stop: Stop): Stop[] {
  const { run, call } = stop;
  const stopOf = (key: string, at: number): Stop => ({ run: railway.runs.get(key) as Run, call: at });
  const turns = (links: Run['links']): Run['links'] =>
    links.filter(({ a, b, sound }) => sound && b.departure - a.arrival < railway.settings.stablingSeconds);
  const stops = [
    ...turns(run.links).flatMap(({ a, b }) => (b.from === call ? stopOf(a.tripKey, a.to) : [])),
    stop,
    ...turns(run.onward).flatMap(({ a, b }) => (a.to === call ? stopOf(b.tripKey, b.from) : [])),
  ].filter((each) => platformOf(railway, each.run, each.call) === platformOf(railway, run, call));
  return [...new Map(stops.map((each) => [each.run, each])).values()];
}

/** The platforms that are closed, or have another train, while this one calls. */
function takenAround(scene: Scene, run: Run, call: number): Set<string | undefined> {
  const { railway } = scene;
  const station = run.trip.stations[call];
  const { times } = forecastFor(railway, run);
  const [from, to] = [times[arrivalAt(call)] - CLEARANCE, times[departureFrom(call)] + CLEARANCE];
  const closed = railway.facts.blockages
    .find('station', station)
    .filter(({ liftedAt, start, end = Infinity }) => liftedAt === undefined && start < to && from < end);
  const taken = new Set(closed.map(({ platform }) => platform));
  for (const other of railway.runs.values(railway.facts.trips.hash('station').keys(station))) {
    const theirs = forecastFor(railway, other).times;
    for (const [at, each] of other.trip.stations.entries()) {
      const calls = each === station && (other.formations[at] || other.formations[at - 1]);
      if (calls && theirs[arrivalAt(at)] < to && from < theirs[departureFrom(at)])
        taken.add(platformOf(railway, other, at));
    }
  }
  return taken;
}
