import { Temporal } from 'temporal-polyfill';
import type { StatedMoment } from '../../domain/events/statements.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Element } from './xml.ts';

/** The values of WijzigingType that say more than the rest of a message does. */
export const CHANGE = {
  trainCancelled: '25',
  departureCancelled: '32',
  arrivalCancelled: '39',
  notLive: '50',
  leftBehind: '84',
  removed: '85',
} as const;

export function changesOf(element: Element): (string | undefined)[] {
  return ['Wijziging', 'WijzigingHerkomst', 'wijziging']
    .flatMap((name) => element.all(name))
    .map((change) => change.text('WijzigingType') ?? change.text('type'));
}

export function stationCode(station: Element): string;
export function stationCode(station: Element | undefined): string | undefined;
export function stationCode(station: Element | undefined): string | undefined {
  return station && (station.text('code') ?? station.requireText('StationCode')).toUpperCase();
}

/** `000000-09547-0` is 9547, and a locomotive's `000001-86008-0` is 186008. Zero is unknown. */
export function unitNumber(written = ''): string | undefined {
  return written.split('-').slice(0, 2).join('').replace(/^0+/, '') || undefined;
}

export function unitType(kind: string | undefined, size: string | undefined): string | undefined {
  return kind && size ? `${kind} ${size}` : kind;
}

export function wholeNumber(element: Element, name: string): number | undefined {
  const written = element.text(name);
  if (written === undefined || /^\d{1,9}$/.test(written)) return written ? Number(written) : undefined;
  throw new Refusal(`${name} must be a whole number (found ${JSON.stringify(written.slice(0, 40))})`);
}

/** Two platforms mean that the choice is still open, which is as good as none. */
export function platformOf(tracks: readonly Element[]): string | undefined {
  if (tracks.length !== 1) return undefined;
  const [track] = tracks;
  const number = track.text('SpoorNummer') ?? track.text('nummer');
  return number && number + (track.text('SpoorFase') ?? track.text('fase') ?? '').toLowerCase();
}

/** The times and platforms of an arrival or a departure, as RIT, DAS and the older DVS write them. */
export function momentOf(element: Element, side: 'Aankomst' | 'Vertrek'): StatedMoment {
  const expected = element.text(`${side}Tijd`, 'actueel');
  const planned = element.text(`${side}Tijd`, 'gepland') ?? expected ?? element.lacks(`${side}Tijd`);
  const delay = element.text(`Exacte${side}Vertraging`) ?? 'PT0S';
  return {
    planned,
    expected: (expected ?? planned) === planned && delay !== 'PT0S' ? delayed(planned, delay) : expected,
    plannedPlatform: platformOf(element.all(`Trein${side}Spoor`, 'gepland')),
    platform: platformOf(element.all(`Trein${side}Spoor`, 'actueel')),
  };
}

function delayed(time: string, delay: string): string {
  try {
    return Temporal.Instant.from(time).add(delay).toString();
  } catch {
    throw new Refusal(`${JSON.stringify(`${time} + ${delay}`.slice(0, 80))} is not a time and a delay`);
  }
}
