// What the desk asks about one selection. It is too dear to keep up for everything in every frame.

import {
  facingOn,
  orderOn,
  portionsAfter,
  restrictionsOf,
  reverses,
  unitsOn,
} from '../derived/composition.ts';
import { kilometresBetween, nextVisit } from '../derived/kilometres.ts';
import type { Piece, Run } from '../derived/types.ts';
import type { Engine } from '../engine.ts';
import type { Railway } from '../railway.ts';
import { type Seconds, toSeconds } from '../time.ts';
import type {
  DrawnTrain,
  DrawnUnit,
  PlanFindings,
  StationDetails,
  TripDetails,
  UnitDetails,
} from './detail-types.ts';

const PAGE_FINDINGS = 1000;

/** `of` is `trips`, `stations` or `units`. */
export function detailsOf({ railway, now }: Engine, of: string, id: string): object | undefined {
  if (of === 'stations') return { id, ...stationDetails(railway, id) };
  if (of === 'units') return { id, ...unitDetails(railway, id, now) };
  const details = of === 'trips' ? tripDetails(railway, id) : undefined;
  return details && { id, ...details };
}

export function planFindingsOf({ conflicts }: Engine, offset = 0, limit = PAGE_FINDINGS): PlanFindings {
  const all = conflicts.planFindings.values().flat();
  const findings = all
    .map((finding) => ({ finding, due: toSeconds(finding.dueAt) }))
    .sort((a, b) => a.due - b.due)
    .slice(offset, offset + Math.min(limit, PAGE_FINDINGS))
    .map(({ finding }) => finding);
  return { total: all.length, findings };
}

export function tripDetails(railway: Railway, key: string): TripDetails | undefined {
  const run = railway.runs.get(key);
  if (!run) return undefined;
  const stretches: { from: number; to: number }[] = [];
  for (const [hop, formation] of run.formations.entries()) {
    if (!formation) continue;
    const open = stretches.at(-1);
    const changes = run.pieces.some(({ from, to }) => from === hop || to === hop);
    if (open?.to === hop && !changes && !reverses(run, hop, run, hop)) open.to++;
    else stretches.push({ from: hop, to: hop + 1 });
  }
  return {
    trains: stretches.map(({ from, to }) => trainOn(railway, run, from, to)),
    drivers: run.drivers.map(({ crewDuty, from, to }) => ({ crewDuty, from, to })),
  };
}

function trainOn(railway: Railway, run: Run, from: number, to: number): DrawnTrain {
  const order = orderOn(railway, run, from);
  const portions = portionsAfter(run, to);
  const goesOnAs = (piece: Piece): string | undefined => {
    const portion = portions.find(({ pieces }) => pieces.some(({ rotation }) => rotation === piece.rotation));
    return portion?.staysOn ? run.key : portion?.link?.b.tripKey;
  };
  const units = (order ?? unitsOn(run, from)).map((piece) => ({
    duty: piece.duty,
    unit: piece.unit,
    unitType: piece.type?.unitType,
    length: piece.type?.length,
    next: goesOnAs(piece),
    ...cabsOf(railway, piece, from),
  }));
  return { from, to, ordered: order !== undefined, parts: portions.length > 1, units };
}

/** A unit has two cabs, so a faulty one that is not the one reported is at its other end. */
function cabsOf(railway: Railway, piece: Piece, hop: number): Pick<DrawnUnit, 'front' | 'rear' | 'faulty'> {
  const faulty = restrictionsOf(railway, piece).map(({ cab }) => cab ?? null);
  const facing = facingOn(railway, piece, hop);
  if (!facing) return { faulty };
  const isReported = (cab: string | null): boolean => cab?.toLowerCase() === facing.cab.toLowerCase();
  const reported = faulty.find(isReported) ?? facing.cab;
  const other = faulty.find((cab) => cab !== null && !isReported(cab)) ?? undefined;
  return facing.leads ? { front: reported, rear: other, faulty } : { front: other, rear: reported, faulty };
}

function stationDetails({ facts, stays }: Railway, station: string): StationDetails {
  const here = stays
    .find('station', station)
    .flatMap((all) => all.filter((stay) => stay.station === station));
  const changes = new Map<Seconds, number>();
  for (const { from, to, length = 0 } of here) {
    changes.set(from, (changes.get(from) ?? 0) + length);
    changes.set(to, (changes.get(to) ?? 0) - length);
  }
  let metres = 0;
  const stock = [...changes]
    .filter(([time]) => time < Infinity)
    .sort(([a], [b]) => a - b)
    .map(([time, change]) => {
      metres += change;
      return { time, metres: Math.round(metres) };
    });
  return {
    stablingLength: facts.stations.get(station)?.stablingLength,
    stock,
    unmeasured: here.some(({ length }) => length === undefined),
  };
}

function unitDetails(railway: Railway, unit: string, now: Seconds): UnitDetails {
  const service = railway.facts.units.get(unit)?.service;
  if (!service) return {};
  const until = nextVisit(railway, unit, service.time);
  const km = (from: Seconds, to: Seconds): number =>
    kilometresBetween(railway, unit, Math.max(from, service.time), Math.min(to, until));
  const [left, planned] = [service.km - km(-Infinity, now), km(now, Infinity)].map(Math.round);
  return { service: { left, planned, visit: until < Infinity ? until : undefined } };
}
