import type { Conflict } from '../../domain/conflict.ts';
import { incidentOf } from '../../domain/desk/incidents.ts';
import type { DeskBlockage } from '../../domain/desk/types.ts';
import type { Language } from '../../domain/language.ts';
import type { Picture } from '../state/live.ts';

const en = {
  blockage: 'Blockage',
  defect: 'Defect',
  delay: 'Delay',
  cancellation: 'Cancellation',
  decision: 'Controller’s decision',
  plan: 'Faults in the plan',
  crew: 'Driver unavailable',
  position: 'Unexpected position',
  feed: 'No data from',
  storm: 'Storm',
  unit: 'unit',
  train: 'train',
  duty: 'duty',
  platform: 'platform',
};

const nl: typeof en = {
  blockage: 'Versperring',
  defect: 'Storing',
  delay: 'Vertraging',
  cancellation: 'Opheffing',
  decision: 'Bijsturingsmaatregel',
  plan: 'Fouten in het plan',
  crew: 'Machinist niet beschikbaar',
  position: 'Onverwachte positie',
  feed: 'Geen gegevens van',
  storm: 'Storm',
  unit: 'treinstel',
  train: 'trein',
  duty: 'dienst',
  platform: 'spoor',
};

export function stationName({ stations }: Pick<Picture, 'stations'>, station: string): string {
  return stations.get(station)?.name ?? station;
}

/** A source that is silent as a whole. Its station is only that of the first train that it missed. */
export function isOfSource({ kind, units }: Conflict): boolean {
  return kind === 'silent-feed' && units.length === 0;
}

/** Where a conflict is or, for a silent source, which that is. */
export function placeOf(picture: Pick<Picture, 'stations'>, conflict: Conflict): string {
  return (isOfSource(conflict) && conflict.cause.id) || stationName(picture, conflict.station);
}

export function trainNumber({ trips }: Pick<Picture, 'trips'>, date: string, trip: string): string {
  return trips.get(`${date}/${trip}`)?.number ?? trip;
}

export function blockagePlace(picture: Picture, blockage: DeskBlockage, language: Language): string {
  const { from, to, platform, oneWay } = blockage;
  const start = stationName(picture, from);
  if (to !== undefined) return `${start} ${oneWay ? '→' : '–'} ${stationName(picture, to)}`;
  return platform === undefined ? start : `${start} ${{ en, nl }[language].platform} ${platform}`;
}

/** Gives a function that names the incident of a conflict. */
export function titlesOf(picture: Picture, language: Language): (conflict: Conflict) => string {
  const words = { en, nl }[language];
  const kinds = new Map(Object.entries(words));
  const reported = new Map<string, string>();
  for (const { incident, text, unit } of picture.defects.values()) {
    if (incident.startsWith('defect/'))
      reported.set(incident, `${text || words.defect}, ${words.unit} ${unit}`);
  }
  for (const blockage of picture.blockages.values()) {
    if (!blockage.incident.startsWith('blockage/')) continue;
    const place = blockagePlace(picture, blockage, language);
    reported.set(blockage.incident, `${blockage.text || words.blockage}, ${place}`);
  }

  function describe({ cause, date, units }: Conflict): string {
    const { kind, id } = cause;
    const name = kinds.get(kind) ?? kind;
    if (id === undefined) return name;
    if (kind === 'delay' || kind === 'cancellation') {
      return `${name}, ${words.train} ${trainNumber(picture, date, id)}`;
    }
    if (kind === 'position') return `${name}, ${words.unit} ${id}`;
    if (kind === 'feed') return `${name} ${id}`;
    if (kind === 'crew') return `${name}, ${words.duty} ${id}`;
    // A decision's id is that of its event, which means nothing to a person.
    if (kind === 'decision') return units.length > 0 ? `${name}, ${words.unit} ${units[0]}` : name;
    return id.startsWith(kind) ? `${name}${id.slice(kind.length).replace(/^\W/, ' ')}` : `${name} ${id}`;
  }

  return (conflict) => {
    const title = reported.get(incidentOf(conflict.cause)) ?? describe(conflict);
    return title.charAt(0).toUpperCase() + title.slice(1);
  };
}
