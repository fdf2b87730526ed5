import type { EventOf } from '../events/schemas.ts';
import { type Seconds, toSeconds, writtenOffset } from '../time.ts';
import { requireCall, visitOf } from './calls.ts';
import type { Facts } from './maps.ts';
import { positionOf } from './network.ts';
import { type Applied, namedCause, replace } from './subjects.ts';
import type { Trip } from './types.ts';

export function setUnitType(facts: Facts, event: EventOf<'unit-type.set'>, at: Seconds): Applied {
  return replace(facts, facts.unitTypes, event.unitType, {
    at,
    unitType: event.unitType,
    family: event.family ?? undefined,
    carriages: event.carriages ?? undefined,
    length: event.length ?? undefined,
    seats: event.seats ?? undefined,
    equipment: event.equipment ?? undefined,
  });
}

export function setUnit(facts: Facts, event: EventOf<'unit.set'>, at: Seconds): Applied {
  const { unitType, station, kmToService } = event;
  return replace(facts, facts.units, event.unit, {
    at,
    unit: event.unit,
    unitType: event.unitType ?? undefined,
    restart:
      event.station == null
        ? undefined
        : { station: event.station, time: at, offset: writtenOffset(event.at) },
    service: event.kmToService == null ? undefined : { km: event.kmToService, time: at },
    listed:
      event.source === 'sheets' ? { unitType, station, kmToService } : facts.units.get(event.unit)?.listed,
  });
}

export function setAppointment(facts: Facts, event: EventOf<'maintenance.set'>, at: Seconds): Applied {
  return replace(facts, facts.maintenance, event.maintenance, {
    at,
    maintenance: event.maintenance,
    unit: event.unit,
    station: event.station,
    start: toSeconds(event.start),
    end: toSeconds(event.end),
    offset: writtenOffset(event.start),
  });
}

export function reportDefect(facts: Facts, event: EventOf<'defect.reported'>, at: Seconds): Applied {
  return replace(facts, facts.defects, event.defect, {
    at,
    defect: event.defect,
    unit: event.unit,
    effect: event.effect,
    cab: event.cab ?? undefined,
    text: event.text ?? undefined,
    cause: namedCause(event) ?? { kind: 'defect', id: event.defect },
  });
}

export function locateUnit({ positions }: Facts, event: EventOf<'unit.located'>, at: Seconds): Applied {
  const { unit } = event;
  const old = positions.get(unit);
  if (old && at < old.at) {
    if (at > (old.previous ?? -Infinity)) positions.set(unit, { ...old, previous: at });
    return false;
  }
  positions.set(unit, {
    at,
    unit,
    source: event.source ?? undefined,
    previous: old?.at === at ? old.previous : old?.at,
    position: positionOf(event),
    station: event.station ?? undefined,
  });
  return true;
}

export function orientUnit(
  facts: Facts,
  event: EventOf<'unit.oriented'>,
  trip: Trip,
  tripKey: string,
  at: Seconds,
): Applied {
  const call = event.call == null ? undefined : visitOf(trip, requireCall(trip, 'call', event.call));
  return replace(facts, facts.facings, event.unit, { at, cab: event.cab, leads: true, tripKey, call });
}
