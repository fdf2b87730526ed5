// An operator's own rule. Try it with:
//   omloop check --rule-module examples/cleaning-time.mjs examples/late-inbound.jsonl

/** Trains are cleaned when they turn at these stations, which takes this many seconds. */
const CLEANING = new Map([['ASD', 600]]);

/** @type {import('omloop/rules').TripRule} */
export default {
  kind: 'no-time-to-clean',
  timed: true,
  check: (run, forecast, railway) =>
    run.links.flatMap(({ a, b, sound, through, cause }) => {
      const station = b.trip.stations[b.from];
      const inbound = railway.forecasts.get(a.tripKey);
      // Moment 2n of a trip is its arrival at call n, and 2n + 1 its departure.
      const [arrival, departure] = [inbound.times[2 * a.to], forecast.times[2 * b.from + 1]];
      const shortfall = (CLEANING.get(station) ?? -Infinity) - (departure - arrival);
      if (!sound || through || shortfall <= 0) return [];
      return {
        key: `${run.key} ${b.rotation}`,
        severity: 'minor',
        station,
        dueAt: b.departure,
        endsAt: departure,
        trips: [a.trip.trip, b.trip.trip],
        pieces: [a, b],
        shortfall,
        cause: inbound.lateness.find(({ call }) => call === a.to)?.cause ?? cause,
        explain: {
          en: (say) =>
            `${say.who(b)} lacks ${say.duration(shortfall)} to be cleaned at ${say.station(station)}.`,
        },
      };
    }),
};
