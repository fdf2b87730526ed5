import { arrivalAt, departureFrom, plannedTimes } from '../facts/calls.ts';
import type { Fix } from '../facts/types.ts';
import { isNearLine, metresBetween, type Position, TOP_METRES_PER_SECOND } from '../geography.ts';
import { awaitsActual } from '../overdue.ts';
import { type Railway, samePlace } from '../railway.ts';
import { MINUTE, type Seconds } from '../time.ts';
import { countBefore, destinationOf, originOf } from './rotations.ts';
import type { Path, Piece, Rotation } from './types.ts';

/** Clocks and reports differ by this much. */
const MARGIN = 5 * MINUTE;

/** A train that has no actuals may be this late without anyone saying so. */
const UNREPORTED = 30 * MINUTE;

/** Track strays from the straight line between two stations by up to this share of its length. */
const CURVE = 0.3;

/** A stabled unit may stand in a yard this many times further off than a stopping one. */
const YARD = 5;

/** The times between which a moment of a piece may have taken place. */
export interface Leeway {
  /** How many of a rotation's pieces may have begun by a time. */
  begun(railway: Railway, rotation: Rotation, time: Seconds): number;
  earliest(railway: Railway, piece: Piece, moment: number): Seconds;
  expected(railway: Railway, piece: Piece, moment: number): Seconds;
  latest(railway: Railway, piece: Piece, moment: number): Seconds;
}

export const TO_PLAN: Leeway = {
  begun: (_, rotation, time) => countBefore(rotation, time + MARGIN + 1),
  earliest: (_, { trip }, moment) => plannedTimes(trip)[moment] - MARGIN,
  expected: (_, { trip }, moment) => plannedTimes(trip)[moment],
  latest: (_, { trip }, moment) => plannedTimes(trip)[moment] + MARGIN,
};

/** Where actuals are to be expected, a train may be held up for any time short of its next one. */
export const BY_REPORTS: Leeway = {
  begun: (railway, { pieces }, time) =>
    pieces.findLastIndex((piece) => BY_REPORTS.earliest(railway, piece, departureFrom(piece.from)) <= time) +
    1,
  earliest: ({ forecasts }, { trip, tripKey }, moment) =>
    Math.min(plannedTimes(trip)[moment], forecasts.get(tripKey)?.times[moment] ?? Infinity) - MARGIN,
  expected: ({ forecasts }, { trip, tripKey }, moment) =>
    (forecasts.get(tripKey)?.times ?? plannedTimes(trip))[moment],
  latest(railway, piece, moment) {
    const { times = [], lastActual = -1 } = railway.forecasts.get(piece.tripKey) ?? {};
    if (lastActual >= moment) return times[moment] + MARGIN;
    return awaitsActual(railway, piece.tripKey, { moment, pieces: [piece] })
      ? Infinity
      : times[moment] + UNREPORTED;
  },
};

/** Whether a unit's rotation can have it where a fix does. Where positions are lacking, it can. */
export function fitsRotation(railway: Railway, fix: Fix, leeway: Leeway): boolean {
  const restart = railway.facts.units.get(fix.unit)?.restart;
  const rotation = railway.rotations.get(fix.unit);
  const pieces = rotation?.pieces ?? [];
  // A restart says where the unit is from then on, and nothing of the time before.
  const known = restart && fix.at >= restart.time ? restart : undefined;
  const restarted = rotation && restart ? countBefore(rotation, restart.time) : 0;
  const first = known ? restarted : 0;
  const end = restart && !known ? restarted : pieces.length;
  const sighting = new Sighting(railway, fix);

  // The piece that is under way is the likeliest, so go back from there.
  const begun = rotation ? leeway.begun(railway, rotation, fix.at) : 0;
  for (let index = Math.max(first, Math.min(end, begun)) - 1; index >= first - 1; index--) {
    const piece = index >= first ? pieces[index] : undefined;
    const next = index + 1 < end ? pieces[index + 1] : undefined;
    if (piece && isUnderWay(railway, sighting, piece, leeway)) return true;
    const from = piece ? leeway.earliest(railway, piece, arrivalAt(piece.to)) : (known?.time ?? -Infinity);
    const to = next ? leeway.latest(railway, next, departureFrom(next.from)) : Infinity;
    if (fix.at < from || fix.at > to) continue;
    const stands = piece ? destinationOf(piece) : known?.station;
    if (stands !== undefined && (next ? !next.travels : !piece)) {
      const isStabled =
        (next?.departure ?? Infinity) - (piece?.arrival ?? from) >= railway.settings.stablingSeconds;
      if (sighting.isAt(stands, isStabled ? YARD : 1)) return true;
    } else {
      // The plan does not say what the unit does in this time, so it need only be within reach.
      const canHaveCome = stands === undefined || sighting.isWithin(stands, fix.at - from);
      // A train may leave late unreported, but a unit that is far away is no excuse for that.
      const due = next ? Math.max(fix.at, leeway.expected(railway, next, departureFrom(next.from))) : to;
      const spare = Math.min(to, due + MARGIN) - fix.at;
      if (canHaveCome && (!next || sighting.isWithin(originOf(next), spare))) return true;
    }
  }
  return false;
}

function isUnderWay(railway: Railway, sighting: Sighting, piece: Piece, leeway: Leeway): boolean {
  const paths = railway.runs.get(piece.tripKey)?.paths ?? [];
  for (let hop = piece.from; hop < piece.to; hop++) {
    if (leeway.earliest(railway, piece, departureFrom(hop)) > sighting.at) break;
    const leaves = hop + 1 < piece.to ? departureFrom(hop + 1) : arrivalAt(hop + 1);
    if (sighting.at <= leeway.latest(railway, piece, leaves) && sighting.isOn(paths[hop])) return true;
  }
  return false;
}

/** A fix, to be held against stations and track. */
class Sighting {
  readonly at: Seconds;
  readonly #railway: Railway;
  readonly #station: string | undefined;
  readonly #position: Position | undefined;

  constructor(railway: Railway, { at, station, position }: Fix) {
    this.at = at;
    this.#railway = railway;
    this.#station = station;
    this.#position = position ?? railway.facts.stations.get(station ?? '')?.position;
  }

  isAt(station: string, widths: number): boolean {
    const metres = this.#metresTo(station);
    if (metres !== undefined) return metres <= widths * this.#railway.settings.positionMetres;
    return this.#station === undefined || samePlace(this.#railway, this.#station, station);
  }

  isWithin(station: string, seconds: Seconds): boolean {
    return (
      (this.#metresTo(station) ?? 0) <=
      this.#railway.settings.positionMetres + seconds * TOP_METRES_PER_SECOND
    );
  }

  isOn({ stations, positions }: Path): boolean {
    if (this.#station !== undefined && stations.includes(this.#station)) return true;
    if (!positions || !this.#position) {
      // A sensor at a station that no trip calls at may lie anywhere.
      return this.#station === undefined || !this.#railway.junctions.get(this.#station);
    }
    return isNearLine(this.#position, positions, this.#railway.settings.positionMetres, CURVE);
  }

  #metresTo(station: string): number | undefined {
    const position = this.#railway.facts.stations.get(station)?.position;
    return position && this.#position && metresBetween(position, this.#position);
  }
}
