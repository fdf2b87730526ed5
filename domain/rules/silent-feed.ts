import { actualArrival, forecastDeparture } from '../derived/forecast.ts';
import { mayFallSilent } from '../derived/quiet-units.ts';
import { countBefore, originOf } from '../derived/rotations.ts';
import { departureFrom } from '../facts/calls.ts';
import { MINUTES_HEARD } from '../facts/sources.ts';
import type { Trip } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import { DAY, MINUTE, type Seconds } from '../time.ts';
import { NOTHING, type SubjectRule } from './rule.ts';

/** A source that reported regularly has been quiet while a trip was to run for the whole of the allowed silence. */
export const silentSource: SubjectRule = {
  kind: 'silent-feed',
  about: 'source',
  unchecked(railway) {
    const { heard, positions } = railway.facts;
    const isWatched =
      [...heard.keys()].some((source) => lastHeard(source, railway)) ||
      positions.values().some((fix) => fix.previous);
    return isWatched
      ? []
      : [{ en: 'No source has reported regularly.', nl: 'Geen enkele bron heeft regelmatig gemeld.' }];
  },
  check(source, railway) {
    const last = lastHeard(source, railway);
    if (last === undefined) return NOTHING;
    const first = firstMissed(last, railway);
    if (!first) return NOTHING;
    const { trip, startsAt } = first;
    return [
      {
        key: `source\n${source}`,
        severity: 'critical',
        station: trip.stations[0],
        offset: trip.offset,
        dueAt: startsAt,
        trips: [],
        pieces: [],
        cause: { kind: 'feed', id: source },
        startsAt,
        endsAt: startsAt + DAY,
        explain: {
          en: (say) => `Source ${source} has sent nothing since ${say.time(last)}, while trains run.`,
          nl: (say) =>
            `Bron ${source} heeft sinds ${say.time(last)} niets gemeld, terwijl er treinen rijden.`,
        },
      },
    ];
  },
};

/** A unit whose GPS used to report has been forecast to run for the whole of the allowed silence, and sent nothing. */
export const silentUnit: SubjectRule = {
  kind: 'silent-feed',
  about: 'fix',
  check(unit, railway) {
    const { facts, forecasts, rotations } = railway;
    const { silenceSeconds } = railway.settings;
    const fix = facts.positions.get(unit);
    if (
      !fix?.position ||
      !mayFallSilent(railway, fix) ||
      fix.at - (fix.previous ?? -Infinity) >= silenceSeconds
    )
      return NOTHING;
    const rotation = rotations.get(unit);
    const pieces = rotation?.pieces ?? [];
    for (
      let index = rotation ? Math.max(0, countBefore(rotation, fix.at) - 1) : 0;
      index < pieces.length;
      index++
    ) {
      const piece = pieces[index];
      // One that should be in by now may stand anywhere, and a unit that stands need not report.
      if (piece.arrival <= fix.at) continue;
      const forecast = forecasts.get(piece.tripKey);
      const departure = forecastDeparture(piece, forecast);
      const startsAt = Math.max(fix.at, departure) + silenceSeconds;
      if (startsAt > departure + piece.arrival - piece.departure || startsAt > actualArrival(piece, forecast))
        continue;
      return [
        {
          key: `unit\n${unit}`,
          severity: 'minor',
          station: originOf(piece),
          date: piece.trip.date,
          offset: piece.trip.offset,
          dueAt: startsAt,
          trips: [piece.trip.trip],
          pieces: [piece],
          cause: { kind: 'feed', id: fix.source },
          startsAt,
          endsAt: Math.min(startsAt + DAY, pieces[pieces.length - 1].arrival),
          explain: {
            en: (say) =>
              `Unit ${unit} has sent no position since ${say.time(fix.at)}, though it was to run ${say.train(piece.trip)}.`,
            nl: (say) =>
              `Treinstel ${unit} heeft sinds ${say.time(fix.at)} geen positie gemeld, maar moest trein ${say.train(piece.trip)} rijden.`,
          },
        },
      ];
    }
    return NOTHING;
  },
};

/** The trip that is the first to have run for the whole of the allowed silence since a time. */
function firstMissed(
  last: Seconds,
  { facts, runs, settings: { silenceSeconds } }: Railway,
): { trip: Trip; startsAt: Seconds } | undefined {
  let first: { trip: Trip; startsAt: Seconds } | undefined;
  facts.trips.sorted('arrival').find(last + silenceSeconds, (key) => {
    const run = runs.get(key);
    if (!run?.formations.every(Boolean)) return false;
    const startsAt = Math.max(last, run.planned[departureFrom(0)]) + silenceSeconds;
    const arrival = run.planned[run.planned.length - 2];
    if (startsAt <= arrival && startsAt < (first?.startsAt ?? Infinity)) first = { trip: run.trip, startsAt };
    // None beats a trip that was under way, and none that arrives a day later has left earlier.
    return (
      first !== undefined && (first.startsAt === last + silenceSeconds || arrival > first.startsAt + DAY)
    );
  });
  return first;
}

/** When a source was last heard, if it was heard in at least half of the minutes before that. */
function lastHeard(source: string, { facts }: Railway): Seconds | undefined {
  const minutes = facts.heard.get(source) ?? [];
  const last = minutes[MINUTES_HEARD - 1];
  return last - minutes[0] < 2 * MINUTES_HEARD * MINUTE ? last : undefined;
}
