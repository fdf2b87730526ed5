import type { Language, Phrase } from '../domain/language.ts';
import { usePreferences } from './state/view.ts';

const KINDS = new Map<string, Phrase>([
  ['blocked-route', { en: 'Blocked route', nl: 'Route versperd' }],
  ['cannot-couple', { en: 'Cannot couple', nl: 'Niet koppelbaar' }],
  ['coupling-not-possible', { en: 'No coupling here', nl: 'Koppelen kan hier niet' }],
  ['crew-connection', { en: 'Crew connection', nl: 'Overstap personeel' }],
  ['crew-missing', { en: 'No driver', nl: 'Geen machinist' }],
  ['double-booking', { en: 'Double booking', nl: 'Dubbel ingezet' }],
  ['late-turnaround', { en: 'Late turnaround', nl: 'Te krappe kering' }],
  ['location-break', { en: 'Unit elsewhere', nl: 'Omloopbreuk' }],
  ['maintenance-missed', { en: 'Maintenance missed', nl: 'Onderhoud gemist' }],
  ['not-cleared', { en: 'Not cleared', nl: 'Niet toegelaten' }],
  ['off-balance', { en: 'Stock off balance', nl: 'Materieel uit balans' }],
  ['platform-clash', { en: 'Platform clash', nl: 'Perronconflict' }],
  ['position-mismatch', { en: 'Position mismatch', nl: 'Afwijkende positie' }],
  ['restricted-unit', { en: 'Restricted unit', nl: 'Inzetbeperking' }],
  ['service-overdue', { en: 'Service overdue', nl: 'Kilometergrens overschreden' }],
  ['silent-feed', { en: 'Silent source', nl: 'Stille bron' }],
  ['single-track-clash', { en: 'Single-track clash', nl: 'Enkelspoorconflict' }],
  ['stabling-full', { en: 'Stabling full', nl: 'Opstelterrein vol' }],
  ['too-few-seats', { en: 'Too few seats', nl: 'Te weinig zitplaatsen' }],
  ['too-long', { en: 'Train too long', nl: 'Trein te lang' }],
  ['uncovered-leg', { en: 'No unit', nl: 'Geen materieel' }],
  ['unfit-unit', { en: 'Unfit unit', nl: 'Materieel niet inzetbaar' }],
  ['wrong-end', { en: 'Wrong end', nl: 'Verkeerde volgorde' }],
]);

/** What a kind of conflict is called. A custom rule's kind stands for itself. */
export function kindName(kind: string, language: Language): string {
  return KINDS.get(kind)?.[language] ?? kind;
}

export function useKindName(): (kind: string) => string {
  const language = usePreferences((preferences) => preferences.language);
  return (kind) => kindName(kind, language);
}
