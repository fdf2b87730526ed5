import { PLAN } from '../conflict.ts';
import { forecastArrival, latenessCause } from '../derived/forecast.ts';
import { destinationOf, disturbance } from '../derived/rotations.ts';
import type { Piece } from '../derived/types.ts';
import type { Appointment } from '../facts/types.ts';
import { type Railway, samePlace } from '../railway.ts';
import { naming } from './lacks.ts';
import { plannedArrival, plusDelay } from './lines.ts';
import { NOTHING, type SubjectRule } from './rule.ts';

/** The unit's last piece before the appointment ends leaves it elsewhere, or brings it in after the start. */
export const maintenanceMissed: SubjectRule = {
  kind: 'maintenance-missed',
  about: 'appointment',
  unchecked(railway, now) {
    const { maintenance } = railway.facts;
    const unplaced = maintenance
      .query(maintenance.where.end.is('>', now))
      .filter(([, appointment]) => whereabouts(appointment, railway).station === undefined);
    return naming(
      {
        en: 'No trip or station for the unit of appointment',
        nl: 'Geen rit of station voor het materieel van onderhoudsafspraak',
      },
      unplaced.map(([id]) => id),
    );
  },
  check(id, railway) {
    const appointment = railway.facts.maintenance.get(id);
    if (!appointment) return NOTHING;
    const { unit, start, end } = appointment;
    const { piece, station, since } = whereabouts(appointment, railway);
    if (station === undefined) return NOTHING;
    const forecast = piece && railway.forecasts.get(piece.tripKey);
    const arrival = piece ? forecastArrival(piece, forecast) : -Infinity;
    const elsewhere = !samePlace(railway, station, appointment.station);
    if (!elsewhere && arrival <= start) return NOTHING;

    const rotation = railway.rotations.get(unit);
    const delayed = piece && !elsewhere && piece.arrival <= start;
    const cause = delayed ? latenessCause(piece, forecast) : rotation && disturbance(rotation, since, end);
    return [
      {
        key: appointment.maintenance,
        severity: 'major',
        station: appointment.station,
        offset: appointment.offset,
        dueAt: start,
        units: [unit],
        trips: piece ? [piece.trip.trip] : [],
        pieces: piece ? [piece] : [],
        cause: cause ?? piece?.trip.retimings?.at(-1)?.cause ?? PLAN,
        delayed: elsewhere ? undefined : piece,
        endsAt: end,
        explain: {
          en(say) {
            const due = `Unit ${unit} is due at the workshop in ${say.station(appointment.station)} at ${say.time(start)}`;
            if (!piece) return `${due}, but stands at ${say.station(station)} with no trip to take it there.`;
            const when = `on ${say.train(piece.trip)} at ${say.forecast(arrival, piece.arrival)}`;
            return elsewhere
              ? `${due}, but ends up at ${say.station(station)} ${when}.`
              : `${due}, but arrives ${when}: ${say.duration(arrival - start)} late.`;
          },
          nl(say) {
            const due = `Treinstel ${unit} moet om ${say.time(start)} in de werkplaats in ${say.station(appointment.station)} zijn`;
            if (!piece) return `${due}, maar staat in ${say.station(station)} en heeft geen rit daarheen.`;
            const when = `met trein ${say.train(piece.trip)} om ${say.forecast(arrival, piece.arrival)}`;
            return elsewhere
              ? `${due}, maar eindigt ${when} in ${say.station(station)}.`
              : `${due}, maar komt ${when} aan: ${say.duration(arrival - start)} te laat.`;
          },
        },
        arithmetic: (say) =>
          !piece || elsewhere
            ? []
            : [
                plannedArrival(say, piece),
                plusDelay(say, piece, arrival),
                [{ en: 'Due at the workshop', nl: 'Afspraak in de werkplaats' }, `− ${say.time(start)}`],
                [{ en: 'Late by', nl: 'Te laat' }, say.duration(arrival - start)],
              ],
      },
    ];
  },
};

/** Where the unit is by the end of an appointment, the piece that takes it there, and from when that is settled. */
export function whereabouts(
  { unit, end }: Appointment,
  { facts, rotations }: Railway,
): { piece?: Piece; station?: string; since: number } {
  const restart = facts.units.get(unit)?.restart;
  const piece = rotations.get(unit)?.pieces.findLast(({ departure }) => departure < end);
  if (piece && piece.departure >= (restart?.time ?? -Infinity)) {
    return { piece, station: destinationOf(piece), since: piece.departure };
  }
  return { station: restart?.station, since: restart?.time ?? -Infinity };
}
