import { type Cause, PLAN } from '../conflict.ts';
import type { Forecast, Formation, Piece, Run } from '../derived/types.ts';
import { arrivalAt, departureFrom } from '../facts/calls.ts';
import type { Decision } from '../facts/types.ts';
import type { Railway } from '../railway.ts';
import type { Finding } from './rule.ts';

type HopFinding = Pick<Finding, 'severity' | 'shortfall' | 'explain' | 'arithmetic'>;

/** What all findings about a hop share. They end when it has been run. */
export function onHop(run: Run, forecast: Forecast, hop: number): Omit<Finding, keyof HopFinding> {
  const pieces = run.formations[hop]?.pieces ?? [];
  return {
    key: run.key,
    station: run.trip.stations[hop],
    dueAt: run.planned[departureFrom(hop)],
    trips: [run.trip.trip],
    pieces,
    cause: formationCause(pieces, run.cuts),
    endsAt: forecast.times[arrivalAt(hop + 1)],
  };
}

export function hopsOf({ from, to }: Piece): number[] {
  const hops: number[] = [];
  for (let hop = from; hop < to; hop++) hops.push(hop);
  return hops;
}

/** Makes a rule's check out of a test of the train on each running hop, once if it passes. The trip gets one conflict. */
export function eachHop(
  test: (formation: Formation, run: Run, hop: number, railway: Railway) => HopFinding | undefined,
): (run: Run, forecast: Forecast, railway: Railway) => readonly Finding[] {
  return (run, forecast, railway) => {
    const findings: Finding[] = [];
    let sound: Formation | undefined;
    run.formations.forEach((formation, hop) => {
      if (formation === sound) return;
      const found = formation?.pieces.length ? test(formation, run, hop, railway) : undefined;
      if (found) findings.push({ ...onHop(run, forecast, hop), ...found });
      else sound = formation;
    });
    return findings;
  };
}

/** The last decision that put one of these pieces in the train or took a duty out of it, else the plan. */
export function formationCause(pieces: readonly Piece[], cuts: readonly Decision[] = []): Cause {
  const decisions = [...pieces.flatMap((piece) => piece.decision ?? []), ...cuts];
  return decisions.sort((a, b) => a.at - b.at).at(-1)?.cause ?? PLAN;
}
