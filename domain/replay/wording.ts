import type { Event, EventOf, EventType } from '../events/schemas.ts';
import type { Language } from '../language.ts';
import { MINUTE } from '../time.ts';

const NAMES: Partial<Record<EventType, readonly [en: string, nl: string]>> = {
  'unit.set': ['Unit entered in the fleet', 'Treinstel in de vloot opgenomen'],
  'unit.removed': ['Unit removed from the fleet', 'Treinstel uit de vloot gehaald'],
  'unit.located': ['Seen', 'Gezien'],
  'unit.oriented': ['Leading cab reported', 'Voorste cabine gemeld'],
  'trip.set': ['Planned', 'Gepland'],
  'trip.stated': ['Stated by a feed', 'Opgegeven door een bron'],
  'trip.removed': ['Removed from the plan', 'Uit het plan gehaald'],
  'trip.delayed': ['Delay reported', 'Vertraging gemeld'],
  'trip.arrived': ['Arrived', 'Aangekomen'],
  'trip.departed': ['Departed', 'Vertrokken'],
  'trip.cancelled': ['Cancelled', 'Opgeheven'],
  'trip.reinstated': ['Reinstated', 'Hersteld'],
  'trip.retimed': ['Retimed', 'Nieuwe vertrektijd'],
  'trip.replatformed': ['Platform changed', 'Spoor gewijzigd'],
  'trip.updated': ['Updated by a feed', 'Bijgewerkt door een bron'],
  'duty.set': ['Duty planned', 'Dienst gepland'],
  'duty.assigned': ['Duty assigned', 'Dienst toegewezen'],
  'duty.cut': ['Duty cut', 'Dienst ingekort'],
  'duties.swapped': ['Duties swapped', 'Diensten geruild'],
  'maintenance.set': ['Workshop visit planned', 'Onderhoud gepland'],
  'defect.reported': ['Defect reported', 'Storing gemeld'],
  'defect.cleared': ['Defect cleared', 'Storing verholpen'],
  'conflict.acknowledged': ['Acknowledged', 'Bevestigd'],
  'conflict.shelved': ['Shelved', 'Geparkeerd'],
  'conflict.unshelved': ['Unshelved', 'Niet meer geparkeerd'],
  'conflict.annotated': ['Note', 'Notitie'],
};

/** An event in a few words. `station` is where it happened, and `clock` writes a time. */
export function describeEvent(
  event: Event,
  station: string | undefined,
  language: Language,
  clock: (time: string) => string,
): string {
  const fields: Readonly<Record<string, unknown>> = event;
  const texts = (...names: string[]): string[] => names.flatMap((name) => (fields[name] as string) ?? []);
  const next = event.type === 'trip.updated' ? firstPrediction(event) : undefined;
  const details = [
    ...texts('duty', 'duties', 'defect'),
    event.type === 'duty.assigned' && `→ ${event.unit ?? '–'}`,
    station,
    ...texts('platform', 'cab'),
    'lat' in event && event.lat != null && `${event.lat.toFixed(4)} ${event.lon?.toFixed(4)}`,
    'delay' in event && `${event.delay < 0 ? '' : '+'}${Math.round(event.delay / MINUTE)} min`,
    ...texts('time', 'departure').map(clock),
    ...texts('start', 'after').map((time) => `${language === 'nl' ? 'vanaf' : 'from'} ${clock(time)}`),
    ...texts('end', 'until').map((time) => `${language === 'nl' ? 'tot' : 'until'} ${clock(time)}`),
    next && `${next.place} ${clock(next.time)}`,
    ...texts('text', 'note'),
  ].filter(Boolean);
  const name = NAMES[event.type]?.[language === 'nl' ? 1 : 0] ?? event.type;
  return `${name}${details.length > 0 ? `: ${details.join(', ')}` : ''}${event.by ? ` (${event.by})` : ''}`;
}

function firstPrediction({ calls }: EventOf<'trip.updated'>): { place: string; time: string } | undefined {
  for (const { call, arrival, departure } of calls ?? []) {
    const time = arrival ?? departure;
    if (time) return { place: typeof call === 'number' ? `#${call}` : call, time };
  }
  return undefined;
}
