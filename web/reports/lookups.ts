import type { DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import type { Live } from '../state/live.ts';

const MAX_SUGGESTIONS = 30;

export interface Suggestion {
  readonly value: string;
  readonly label?: string;
}

/** Names compare without their case, accents and outer spaces. */
export function plain(text: string): string {
  return text.trim().normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

export const keyOf = ({ date, trip }: DeskTrip): string => `${date}/${trip}`;

/** A trip may call at a station that was never set. */
export function stationsOf({ stations, trips }: Live): Set<string> {
  const ids = new Set(stations.keys());
  for (const trip of trips.values()) for (const station of trip.stations) ids.add(station);
  return ids;
}

/** The ids that a text may mean: by exact id, else by id or name, else by the start of a name. */
export function matching(text: string, ids: readonly string[], nameOf: (id: string) => string): string[] {
  const typed = plain(text);
  const tests = [
    (id: string) => id === text.trim(),
    (id: string) => plain(id) === typed || plain(nameOf(id)) === typed,
    (id: string) => nameOf(id) !== id && plain(nameOf(id)).startsWith(typed),
  ];
  return tests.map((test) => ids.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Seconds between now and a run. A report is seldom about a train that has arrived, so the past counts double. */
export function distanceTo({ planned, delays }: DeskTrip, now: number): number {
  const arrival = planned[planned.length - 1] + (delays?.at(-1) ?? 0);
  return Math.max(0, planned[0] - now, 2 * (now - arrival));
}

function nearestFirst(live: Live, test: (trip: DeskTrip) => boolean): DeskTrip[] {
  return [...live.trips.values()]
    .filter(test)
    .sort((a, b) => distanceTo(a, live.now) - distanceTo(b, live.now));
}

/** The runs of a train number on all known days, the likeliest first. */
export function runsOf(live: Live, text: string): DeskTrip[] {
  const typed = text.trim().toLowerCase();
  return nearestFirst(live, ({ number, trip }) => [number, trip].some((id) => id.toLowerCase() === typed));
}

export function routeOf(live: Live, { stations }: DeskTrip): string {
  return `${stationName(live, stations[0])} – ${stationName(live, stations[stations.length - 1])}`;
}

/** The first few that hold what was typed, each once. */
export function narrow(all: readonly Suggestion[], text: string): Suggestion[] {
  const typed = plain(text);
  const found = new Map<string, Suggestion>();
  for (const suggestion of all) {
    if (found.size === MAX_SUGGESTIONS) break;
    const { value, label = '' } = suggestion;
    if (!found.has(value) && plain(`${value} ${label}`).includes(typed)) found.set(value, suggestion);
  }
  return [...found.values()];
}

export function trainSuggestions(live: Live, text: string): Suggestion[] {
  const typed = text.trim().toLowerCase();
  return nearestFirst(live, ({ number }) => number.toLowerCase().startsWith(typed))
    .slice(0, MAX_SUGGESTIONS)
    .map((trip) => ({ value: trip.number, label: routeOf(live, trip) }));
}
