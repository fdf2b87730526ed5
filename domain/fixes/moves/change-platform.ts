import type { Run } from '../../derived/types.ts';
import { platformChange } from '../../facts/alterations.ts';
import { arrivalAt, departureFrom } from '../../facts/calls.ts';
import { MINUTE } from '../../time.ts';
import { forecastFor } from '../hops.ts';
import { lowestFirst, type Move, type Scene } from '../move.ts';

/** A platform counts as taken from this long before a train until this long after it. */
const CLEARANCE = 2 * MINUTE;

/** A train that is too long for its platform calls at a longer one, which is open and free. */
export const changePlatform: Move = {
  title: { en: 'change platform', nl: 'spoor wijzigen' },
  *options(scene) {
    const { railway, say, conflict, place, now } = scene;
    if (conflict.kind !== 'too-long' || !place) return;
    const { run, call } = place;
    const { times, lastActual } = forecastFor(railway, run);
    if (lastActual >= arrivalAt(call) || times[arrivalAt(call)] < now) return;

    const platforms = railway.facts.stations.get(conflict.station)?.platforms ?? [];
    const current = platforms.find(({ platform }) => platform === platformOf(scene, run, call));
    const needed = (current?.length ?? Infinity) + (conflict.shortfall ?? 0);
    const taken = takenAround(scene, run, call);
    const fitting = platforms.filter(({ platform, length = 0 }) => length >= needed && !taken.has(platform));
    const [train, station] = [say.train(run.trip), say.station(conflict.station)];
    for (const { platform } of lowestFirst(fitting, ({ length = 0 }) => length)) {
      yield {
        orders: [{ type: 'trip.replatformed', trip: run.trip.trip, date: run.trip.date, call, platform }],
        station: conflict.station,
        trains: [run.trip],
        sentence: {
          en: `move ${train} to platform ${platform} at ${station}`,
          nl: `neem ${train} in ${station} op spoor ${platform}`,
        },
      };
    }
  },
};

function platformOf({ railway }: Scene, { key, trip }: Run, call: number): string | undefined {
  return platformChange(railway.facts, key, call)?.platform ?? trip.platforms?.[call];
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
        taken.add(platformOf(scene, other, at));
    }
  }
  return taken;
}
