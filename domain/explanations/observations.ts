import type { OpenConflict } from '../conflict-maps.ts';
import type { Railway } from '../railway.ts';
import type { Words } from '../rules/words.ts';
import type { Evidence } from './step.ts';

/** What was last heard of a conflict's source or unit, for the kinds that rest on that. */
export function observationsOf(railway: Railway, say: Words, { conflict }: OpenConflict): Evidence[] {
  const {
    kind,
    cause,
    units: [unit],
  } = conflict;
  if (kind === 'restricted-unit') return orientationOf(railway, say, unit);
  if (kind === 'service-overdue') return kilometresOf(railway, say, unit);
  if (kind !== 'position-mismatch' && kind !== 'silent-feed') return [];
  const last = unit === undefined ? lastWordOf(railway, say, cause.id ?? '') : fixOf(railway, say, unit);
  return last.map((each) => ({ ...each, is: cause }));
}

function fixOf({ facts }: Railway, say: Words, unit: string): Evidence[] {
  const fix = facts.positions.get(unit);
  if (!fix) return [];
  const { at, source, station, position } = fix;
  const place = station ? say.station(station) : `${position?.lat.toFixed(3)}, ${position?.lon.toFixed(3)}`;
  const text = {
    en: `Unit ${unit} was last located at ${place}, at ${say.time(at)}.`,
    nl: `Treinstel ${unit} is voor het laatst om ${say.time(at)} gemeld, ${station ? 'in' : 'op'} ${place}.`,
  };
  return [{ at, source, text }];
}

function lastWordOf({ facts }: Railway, say: Words, source: string): Evidence[] {
  const at = facts.heard.get(source)?.at(-1);
  if (at === undefined) return [];
  const text = {
    en: `Source ${source} reported regularly until ${say.time(at)}.`,
    nl: `Bron ${source} heeft tot ${say.time(at)} regelmatig gemeld.`,
  };
  return [{ at, source, text }];
}

function orientationOf({ facts }: Railway, say: Words, unit: string): Evidence[] {
  const facing = facts.facings.get(unit);
  const trip = facing && facts.trips.get(facing.tripKey);
  if (!trip) return [];
  const { at, cab, leads } = facing;
  const text = {
    en: `Unit ${unit} has cab ${cab} ${leads ? 'in front' : 'at the rear'} on ${say.train(trip)}.`,
    nl: `Treinstel ${unit} heeft in trein ${say.train(trip)} cabine ${cab} ${leads ? 'voorop' : 'achterop'}.`,
  };
  return [{ at, text }];
}

function kilometresOf({ facts }: Railway, say: Words, unit: string): Evidence[] {
  const service = facts.units.get(unit)?.service;
  if (!service) return [];
  const km = say.number(service.km, 1);
  const text = {
    en: `Unit ${unit} has ${km} km to its service.`,
    nl: `Treinstel ${unit} heeft ${km} km tot onderhoud.`,
  };
  return [{ at: service.time, text }];
}
