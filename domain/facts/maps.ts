import { booleanField, numberField, textField } from '../../grid/fields.ts';
import type { Grid } from '../../grid/grid.ts';
import type { Seconds } from '../time.ts';
import { timeField } from '../time-field.ts';
import { plannedTimes } from './calls.ts';
import { progressCodec } from './progress-codec.ts';
import type {
  Alterations,
  Appointment,
  Availability,
  Blockage,
  CrewDuty,
  Defect,
  Duty,
  Facing,
  Fix,
  Leg,
  Progress,
  Section,
  Stamped,
  Statements,
  Station,
  Trip,
  Unit,
  UnitType,
} from './types.ts';

/** All that events have told us. Everything else is derived from these maps and the clock. */
export type Facts = ReturnType<typeof declareFacts>;

/** When the known plan ends. With no trips it has no end. */
export function endOfPlan({ trips }: Facts): Seconds {
  return (trips.sorted('arrival').highest() as Seconds | undefined) ?? Infinity;
}

export function declareFacts(grid: Grid) {
  return {
    stations: grid.map<Station>('stations')({
      fields: {
        station: textField((station) => station.station),
        name: textField((station) => station.name),
        lat: numberField((station) => station.position?.lat),
        lon: numberField((station) => station.position?.lon),
        minTurnaround: numberField((station) => station.minTurnaround),
      },
    }),
    sections: grid.map<Section>('sections')({
      fields: {
        station: textField((section) => [section.from, section.to]),
        km: numberField((section) => section.km),
        singleTrack: booleanField((section) => section.singleTrack),
      },
      hash: ['station'],
    }),
    unitTypes: grid.map<UnitType>('unitTypes')({
      fields: {
        unitType: textField((type) => type.unitType),
        family: textField((type) => type.family),
        carriages: numberField((type) => type.carriages),
        length: numberField((type) => type.length),
        seats: numberField((type) => type.seats),
      },
    }),
    units: grid.map<Unit>('units')({
      fields: {
        unitType: textField((unit) => unit.unitType),
        station: textField((unit) => unit.restart?.station),
      },
      hash: ['unitType', 'station'],
    }),
    trips: grid.map<Trip>('trips')({
      fields: {
        trip: textField((trip) => trip.trip),
        date: textField((trip) => trip.date),
        number: textField((trip) => trip.number),
        line: textField((trip) => trip.line),
        empty: booleanField((trip) => trip.empty),
        seatsNeeded: numberField((trip) => trip.seatsNeeded),
        station: textField((trip) => trip.stations),
        origin: textField((trip) => trip.stations[0]),
        destination: textField((trip) => trip.stations.at(-1)),
        departure: timeField((trip) => plannedTimes(trip)[1]),
        arrival: timeField((trip) => plannedTimes(trip).at(-2)),
      },
      hash: ['date', 'station'],
      sorted: ['arrival'],
      interval: ['departure', 'arrival'],
    }),
    progress: grid.map<Progress>('progress')({
      fields: {
        listedBy: textField(({ updates }) =>
          updates?.flatMap(({ source, listed }) => (listed ? source : [])),
        ),
      },
      hash: ['listedBy'],
      codec: progressCodec,
    }),
    /** By trip. */
    statements: grid.map<Statements>('statements')({
      fields: { partial: booleanField(({ partial }) => partial) },
      hash: ['partial'],
    }),
    alterations: grid.map<Alterations>('alterations')(),
    duties: grid.map<Duty>('duties')({
      fields: {
        duty: textField((duty) => duty.duty),
        date: textField((duty) => duty.date),
        unit: textField((duty) => duty.legs.flatMap((leg) => leg.unit ?? [])),
        unitType: textField((duty) => duty.planned.unitType),
        tripKey: textField((duty) => duty.legs.map((leg) => leg.tripKey)),
        dropped: textField((duty) => duty.decisions.flatMap(({ dropped = [] }) => dropped)),
      },
      hash: ['date', 'unit', 'unitType', 'tripKey', 'dropped'],
    }),
    crewDuties: grid.map<CrewDuty>('crewDuties')({
      fields: {
        crewDuty: textField((duty) => duty.crewDuty),
        date: textField((duty) => duty.date),
        tripKey: textField((duty) => duty.legs.map((leg) => leg.tripKey)),
      },
      hash: ['tripKey'],
    }),
    /** By crew duty, in order of `at`, then of arrival. */
    availability: grid.map<readonly Availability[]>('availability')(),
    /** By trip: the legs that a crew duty once had, and was set again without. */
    formerCrews: grid.map<readonly Leg[]>('formerCrews')(),
    maintenance: grid.map<Appointment>('maintenance')({
      fields: {
        maintenance: textField((appointment) => appointment.maintenance),
        unit: textField((appointment) => appointment.unit),
        station: textField((appointment) => appointment.station),
        start: timeField((appointment) => appointment.start),
        end: timeField((appointment) => appointment.end),
      },
      hash: ['unit', 'station'],
      interval: ['start', 'end'],
    }),
    defects: grid.map<Defect>('defects')({
      fields: {
        defect: textField((defect) => defect.defect),
        unit: textField((defect) => defect.unit),
        effect: textField((defect) => defect.effect),
        text: textField((defect) => defect.text),
      },
      hash: ['unit', 'effect'],
    }),
    blockages: grid.map<Blockage>('blockages')({
      fields: {
        blockage: textField((blockage) => blockage.blockage),
        station: textField(({ from, to }) => (to === undefined ? from : [from, to])),
        start: timeField((blockage) => blockage.start),
        end: timeField((blockage) => blockage.end),
        lifted: booleanField((blockage) => blockage.liftedAt !== undefined),
        text: textField((blockage) => blockage.text),
        closesPlatform: booleanField(
          ({ platform, liftedAt }) => platform !== undefined && liftedAt === undefined,
        ),
      },
      hash: ['station', 'closesPlatform'],
      interval: ['start', 'end'],
    }),
    positions: grid.map<Fix>('positions')({
      fields: {
        unit: textField((fix) => fix.unit),
        station: textField((fix) => fix.station),
        lat: numberField((fix) => fix.position?.lat),
        lon: numberField((fix) => fix.position?.lon),
        at: timeField((fix) => fix.at),
      },
    }),
    /** By unit. */
    facings: grid.map<Facing>('facings')(),
    /** By source: the ends of the last few minutes in which it saw a train, in order. */
    heard: grid.map<readonly Seconds[]>('heard')(),
    /** When each subject was last removed, so that an older event cannot bring it back. */
    removals: grid.map<Stamped>('removals')(),
  };
}
