import { occupation } from '../../derived/occupation.ts';
import type { Run } from '../../derived/types.ts';
import { departureFrom } from '../../facts/calls.ts';
import { MINUTE } from '../../time.ts';
import { forecastFor, hasLeft, stopsAt } from '../hops.ts';
import { lowestFirst, type Move } from '../move.ts';
import { retime, wholeMinute } from '../orders.ts';
import { knockOn } from '../wording.ts';

/** Between one train leaving a platform or a single track, and the other entering it. */
const HEADWAY = MINUTE;

/** One train of a clash waits at its last stop before it, until the other is clear. */
export const holdTrain: Move = {
  title: { en: 'hold a train', nl: 'trein vasthouden' },
  *options(scene) {
    const { railway, say, clash } = scene;
    if (!clash) return;
    const parties = clash.map((use) => {
      const run = railway.runs.get(use.tripKey) as Run;
      return { run, use, ...occupation(railway, run, use) };
    });
    const waits = parties.map((own, index) => {
      const other = parties[1 - index];
      return { ...own, other: other.run.trip, wait: other.end + HEADWAY - own.start };
    });
    for (const { run, use, other, wait } of lowestFirst(waits, (each) => each.wait)) {
      let call = use.stretch || !run.formations[use.call - 1] ? use.call : use.call - 1;
      while (run.formations[call - 1] && !stopsAt(run, call)) call--;
      if (hasLeft(scene, { run, call })) continue;
      const moment = departureFrom(call);
      const time = wholeMinute(forecastFor(railway, run).times[moment] + wait);
      const orders = retime(scene, { run, call }, time);
      const [train, first] = [say.train(run.trip), say.train(other)];
      const station = say.station(run.trip.stations[call]);
      const [when, later] = [say.forecast(time, run.planned[moment]), knockOn(orders)];
      yield {
        orders,
        station: run.trip.stations[call],
        trains: [run.trip],
        sentence: {
          en: `hold ${train} at ${station} until ${when}, so that ${first} goes first${later.en}`,
          nl: `houd ${train} in ${station} vast tot ${when}, zodat ${first} voorgaat${later.nl}`,
        },
      };
    }
  },
};
