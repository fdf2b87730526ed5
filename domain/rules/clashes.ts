import { type Cause, PLAN } from '../conflict.ts';
import { causeAt } from '../derived/forecast.ts';
import { type Interval, occupation, overlapOf, plannedOccupation } from '../derived/occupation.ts';
import type { Forecast, Piece, Run, Use } from '../derived/types.ts';
import { causeOfChange, platformChange } from '../facts/alterations.ts';
import { departureFrom } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import type { Seconds } from '../time.ts';
import { type Finding, NOTHING } from './rule.ts';

/** One of the two trains of a clash. */
export interface Party extends Interval {
  readonly run: Run;
  readonly use: Use;
}

type ClashFinding = Pick<Finding, 'severity' | 'station' | 'explain'>;

/**
 * Makes a rule's check out of a description of two trains that are in one place at once, the earlier first. An
 * overlap that the plan holds is a finding about the plan, until it has grown by the tolerance.
 */
export function eachClash(
  place: 'platform' | 'section',
  describe: (first: Party, second: Party, overlap: Seconds, railway: Railway) => ClashFinding,
): (key: string, railway: Railway) => readonly Finding[] {
  return (key, railway) => {
    const clash = railway.clashes.get(key);
    if (!clash || (place === 'section') !== (clash[0].stretch !== undefined)) return NOTHING;
    const parties = clash.map((use): Party => {
      const run = railway.runs.get(use.tripKey) as Run;
      const { start, end } = occupation(railway, run, use);
      return { run, use, start, end };
    });
    if (parties[1].start < parties[0].start) parties.reverse();
    const [first, second] = parties;
    const overlap = overlapOf(first, second);
    const { severity, station, explain } = describe(first, second, overlap, railway);

    const moved = replatforming(railway, first) ?? replatforming(railway, second);
    const planned = parties.map(({ run, use }) => plannedOccupation(railway, run, use));
    const plannedOverlap = moved ? 0 : overlapOf(planned[0], planned[1]);
    const inPlan = plannedOverlap > 0 && overlap < plannedOverlap + railway.settings.toleranceSeconds;
    return [
      {
        severity,
        station,
        explain,
        key,
        inPlan,
        date: second.run.trip.date,
        offset: second.run.trip.offset,
        dueAt: Math.max(planned[0].start, planned[1].start),
        trips: parties.map(({ run }) => run.trip.trip),
        pieces: [...piecesOf(first), ...piecesOf(second)],
        shortfall: Math.round(overlap),
        cause: inPlan ? PLAN : (moved ?? shiftOf(railway, parties)),
        moments: parties.map(({ use }) => ({ tripKey: use.tripKey, moment: lastMoment(use) })),
        endsAt: Math.min(first.end, second.end),
        arithmetic: (say) => [
          [{ en: 'The first is clear', nl: 'De eerste is weg' }, say.time(Math.min(first.end, second.end))],
          [
            { en: `${say.train(second.run.trip)} comes`, nl: `Trein ${say.train(second.run.trip)} komt` },
            `− ${say.time(second.start)}`,
          ],
          [{ en: 'Overlap', nl: 'Overlap' }, say.duration(overlap)],
        ],
      },
    ];
  };
}

const piecesOf = ({ run, use }: Party): readonly Piece[] =>
  (run.formations[use.call] ?? run.formations[use.call - 1])?.pieces ?? [];

const lastMoment = ({ call, stretch }: Use): number => departureFrom(call) + (stretch ? 1 : 0);

function replatforming({ facts }: Railway, { run, use }: Party): Cause | undefined {
  const change = use.stretch ? undefined : platformChange(facts, run.key, use.call);
  if (!change || change.platform === run.trip.platforms?.[use.call]) return undefined;
  return causeOfChange(change, run.trip);
}

/** What moved the train that is furthest from its plan or, if both are on time, what keeps one standing there. */
function shiftOf(railway: Railway, parties: readonly Party[]): Cause {
  const [{ run, forecast, moment, delay }] = parties
    .map(({ run, use }) => {
      const forecast = railway.forecasts.get(run.key) as Forecast;
      const moment = lastMoment(use);
      return { run, forecast, moment, delay: Math.abs(forecast.times[moment] - run.trip.times[moment]) };
    })
    .sort((a, b) => b.delay - a.delay);
  const retimed =
    forecast.times[moment] === run.planned[moment] ? run.trip.retimings?.at(-1)?.cause : undefined;
  if (delay > 0) return retimed ?? causeAt(railway, run, forecast, moment);
  const links = parties.flatMap(({ run, use }) => run.links.filter(({ b }) => b.from === use.call));
  return links.find(({ cause }) => cause.kind !== 'plan')?.cause ?? PLAN;
}
