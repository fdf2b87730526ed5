import { originOf } from '../derived/rotations.ts';
import type { Forecast, Link, Piece, Run } from '../derived/types.ts';
import { departureFrom } from '../facts/calls.ts';
import type { Railway } from '../railway.ts';
import { type Finding, NOTHING } from './rule.ts';
import type { Wording } from './words.ts';

export type LinkFinding = Pick<
  Finding,
  'severity' | 'shortfall' | 'cause' | 'delayed' | 'until' | 'explain' | 'arithmetic'
>;

/** What all findings about the start of a piece share. They end when it has left. */
export function atDeparture(
  pieces: readonly Piece[],
  forecast: Forecast,
): Pick<Finding, 'key' | 'station' | 'dueAt' | 'trips' | 'pieces' | 'endsAt'> {
  const leaving = pieces[pieces.length - 1];
  const moment = departureFrom(leaving.from);
  return {
    // Each piece is named by the end that matters here, so that a change at its other end keeps the id.
    key: pieces
      .map((piece) => `${piece.tripKey}\n${piece.dutyKey}\n${piece === leaving ? piece.from : piece.to}`)
      .join('\n'),
    station: originOf(leaving),
    dueAt: leaving.departure,
    trips: pieces.map(({ trip }) => trip.trip),
    pieces,
    endsAt: forecast.lastActual >= moment ? -Infinity : forecast.times[moment],
  };
}

/** Makes a rule's check out of a test of each link that leads into a trip. */
export function eachLink(
  test: (link: Link, railway: Railway) => LinkFinding | undefined,
): (run: Run, forecast: Forecast, railway: Railway) => readonly Finding[] {
  return (run, forecast, railway) => {
    let findings = NOTHING;
    for (const link of run.links) {
      const found = test(link, railway);
      if (found) findings = [...findings, onLink(run, forecast, link, found)];
    }
    return findings;
  };
}

/** The same for the links of units, or of drivers, that hold a trip up. */
export function eachWait(
  whose: 'unit' | 'driver',
  test: (link: Link, railway: Railway) => LinkFinding | undefined,
): (run: Run, forecast: Forecast, railway: Railway) => readonly Finding[] {
  return (run, forecast, railway) => {
    let findings = NOTHING;
    for (const { link } of forecast.waits) {
      const found = link.b.crew === (whose === 'driver') ? test(link, railway) : undefined;
      if (found) findings = [...findings, onLink(run, forecast, link, found)];
    }
    return findings;
  };
}

/** A driver's link names the units of the trip that it leads into. */
export function onLink({ formations }: Run, forecast: Forecast, { a, b }: Link, found: LinkFinding): Finding {
  const finding = Object.assign(atDeparture([a, b], forecast), found);
  return b.crew ? { ...finding, pieces: formations[b.from]?.pieces ?? [] } : finding;
}

export function lacksCirculation(run: Run): Wording | undefined {
  return run.pieces.some((piece) => piece.standIn)
    ? {
        en: 'no block that says what their unit does next',
        nl: 'geen omloop die zegt wat het materieel daarna doet',
      }
    : undefined;
}
