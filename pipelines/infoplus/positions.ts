import { Temporal } from 'temporal-polyfill';
import type { EventOf } from '../../domain/events/schemas.ts';
import { MINUTE, toSeconds } from '../../domain/time.ts';
import { unitNumber } from './values.ts';
import type { Element } from './xml.ts';

/** One fix for each unit, but for those at 0° 0°, and those from a clock that runs ahead of the message. */
export function readPositions(root: Element): EventOf<'unit.located'>[] {
  return root
    .all('TreinLocation')
    .flatMap((train) => train.all('TreinMaterieelDelen'))
    .flatMap((part) => {
      const unit = unitNumber(part.text('MaterieelDeelNummer'));
      const [lat, lon] = ['Latitude', 'Longitude'].map((name) => Number(part.text(name) ?? 0));
      if (!unit || lat === 0 || lon === 0) return [];
      const at = withZone(part.requireText('GpsDatumTijd'));
      const made = part.text('GeneratieTijd');
      if (made && toSeconds(at) > toSeconds(withZone(made)) + 5 * MINUTE) return [];
      return { type: 'unit.located', at, source: 'infoplus-positions', unit, lat, lon };
    });
}

/** A time without a zone is Dutch. What is no time is left for the event's validation to name. */
function withZone(time: string): string {
  if (/(Z|[+-]\d\d:\d\d)$/.test(time)) return time;
  try {
    return Temporal.PlainDateTime.from(time)
      .toZonedDateTime('Europe/Amsterdam')
      .toString({ timeZoneName: 'never' });
  } catch {
    return time;
  }
}
