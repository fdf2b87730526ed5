import { useMemo } from 'react';
import { SEVERITY_RANK } from '../../domain/desk/incidents.ts';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { type Incident, useIncidents } from '../incidents/incidents.ts';
import { matcherOf } from '../incidents/matching.ts';
import { stationName } from '../incidents/titles.ts';
import type { Size } from './gestures.ts';
import { boxAround, type Point, Room, type TextPlace } from './labels.ts';
import { type Place, type Plane, placeOf, polyline, projection, type Viewpoint } from './map-geometry.ts';
import { isInFocus, type Scene, tripPasses } from './scene.ts';
import { routeOf } from './track.ts';
import { indexOf, tripsAround } from './trip-index.ts';
import { whereabouts } from './whereabouts.ts';

/** With more trains than this in view, only those in focus get their number. */
const MAX_NUMBERED_TRAINS = 30;
/** Named stations are at least this far apart. */
const NAME_SPACING = { width: 56, height: 34 };

type Station = Point & { readonly id: string };
type Train = Place & { readonly key: string; readonly trip: DeskTrip; readonly inFocus: boolean };
type Label = TextPlace & {
  readonly key: string;
  readonly text: string;
  readonly isStrong: boolean;
  readonly of: Point;
};

/** All that is in view, in pixels. */
export interface MapLayout {
  /** SVG paths. */
  readonly track: string;
  readonly dots: string;
  readonly routes: string;
  /** The busiest first. */
  readonly stations: readonly Station[];
  readonly trains: readonly Train[];
  readonly blockages: readonly { readonly id: string; readonly path: string }[];
  readonly incidents: readonly (Point & { readonly incident: Incident })[];
  readonly rings: readonly (Point & { readonly key: string })[];
  readonly labels: readonly Label[];
}

export function isInside({ width, height }: Size, { x, y }: Point, margin = 0): boolean {
  return x >= margin && y >= margin && x <= width - margin && y <= height - margin;
}

/** What changes only with the view. */
function useGround({ live }: Scene, plane: Plane | undefined, size: Size, view: Viewpoint) {
  const calling = indexOf(live.trips).stations;
  return useMemo(() => {
    if (!plane || size.width === 0) return;
    const project = projection(plane, size, view);
    const points = new Map(Array.from(plane.points, ([id, point]) => [id, { id, ...project(point) }]));
    const trips = ({ id }: Station): number => calling.members.get(id)?.size ?? 0;
    const stations = [...points.values()]
      .filter((point) => isInside(size, point))
      .sort((a, b) => trips(b) - trips(a));
    const along = (ids: readonly string[]): Station[] => ids.flatMap((id) => points.get(id) ?? []);
    const crosses = ([a, b]: Point[]): boolean =>
      b !== undefined &&
      Math.max(a.x, b.x) >= 0 &&
      Math.min(a.x, b.x) <= size.width &&
      Math.max(a.y, b.y) >= 0 &&
      Math.min(a.y, b.y) <= size.height;
    const track = [...live.junctions]
      .flatMap(([from, others]) =>
        others
          .filter((to) => from < to || !live.junctions.get(to)?.includes(from))
          .map((to) => along([from, to])),
      )
      .filter(crosses)
      .map(polyline)
      .join('');
    const dots = stations.map((point) => `${polyline([point])}h0`).join('');
    const spacing = new Room(size);
    const named = stations.filter((point) =>
      spacing.claim(boxAround(point, NAME_SPACING.width, NAME_SPACING.height)),
    );
    return { project, along, stations, named, track, dots };
  }, [plane, size, view, live.junctions, calling]);
}

/** The incidents that pass the filters: the selected one first, and then the worst. */
function incidentsOf({ live, filters, selection }: Scene, incidents: readonly Incident[]): Incident[] {
  const rank = ({ id, severity }: Incident): number => (id === selection?.id ? 9 : SEVERITY_RANK[severity]);
  const matches = matcherOf(filters, live);
  return incidents
    .filter(({ conflicts }) => conflicts.some(matches))
    .sort((a, b) => rank(b) - rank(a) || b.conflicts.length - a.conflicts.length);
}

export function useMapLayout(
  scene: Scene,
  plane: Plane | undefined,
  size: Size,
  view: Viewpoint,
): MapLayout | undefined {
  const ground = useGround(scene, plane, size, view);
  const allIncidents = useIncidents();
  if (!plane || !ground) return;
  const { live, now, focus, selection } = scene;
  const { project, along, stations, named, track, dots } = ground;

  const trains: Train[] = [];
  for (const [key, trip] of tripsAround(live.trips, live.now, live.now)) {
    const place = placeOf(live, plane, trip, now);
    const point = place && project(place);
    if (!point || !isInside(size, point)) continue;
    const inFocus = isInFocus(scene, key, trip);
    if (inFocus || tripPasses(scene.filters, trip)) trains.push({ ...place, ...point, key, trip, inFocus });
  }

  const closures = [...live.blockages]
    .filter(([, { end, liftedAt }]) => Math.min(end ?? Infinity, liftedAt ?? Infinity) > now)
    .map(([id, { incident, stations, from, to }]) => ({
      id,
      incident,
      points: along(stations.length > 0 ? stations : [from, to ?? from]),
    }));
  const room = new Room(size);
  const incidents = incidentsOf(scene, allIncidents).flatMap((incident) => {
    const closed = closures.find((closure) => closure.incident === incident.id)?.points[0];
    const point = closed ? { x: closed.x, y: closed.y - 12 } : along([incident.conflicts[0].station])[0];
    return point && room.claim(boxAround(point, 16, 16)) ? { x: point.x, y: point.y, incident } : [];
  });

  for (const point of [...closures.flatMap(({ points }) => points), ...named])
    room.claim(boxAround(point, 6, 6));

  const isSingle = selection?.kind !== 'incident';
  const unit = selection?.kind === 'unit' ? whereabouts(live, selection.id, now) : undefined;
  const marked = along(unit?.station && !unit.running ? [unit.station] : isSingle ? [...focus.stations] : []);
  const followed = trains.filter(({ inFocus }) => inFocus && isSingle);
  const labels = new Map<string, Label>();
  const label = (key: string, point: Point, text: string, isStrong: boolean): void => {
    const place = !labels.has(key) && room.beside(point, text, isStrong ? 11 : 9);
    if (place) labels.set(key, { ...place, key, text, isStrong, of: point });
  };
  for (const train of followed) label(train.key, train, train.trip.number, true);
  for (const station of marked) label(station.id, station, stationName(live, station.id), true);
  for (const station of named) {
    label(station.id, station, stationName(live, station.id), false);
  }
  if (trains.length <= MAX_NUMBERED_TRAINS) {
    for (const train of trains) label(train.key, train, train.trip.number, true);
  }

  const routes = [...focus.trips]
    .flatMap((key) => live.trips.get(key) ?? [])
    .map((trip) => routeOf(live, trip));
  return {
    track,
    dots,
    routes: [...new Set(routes.map((route) => polyline(along(route))))].join(''),
    stations,
    trains,
    blockages: closures.map(({ id, points }) => ({
      id,
      path: `${polyline(points)}${points.length > 0 ? 'h0.1' : ''}`,
    })),
    incidents,
    rings: [...followed, ...marked.map(({ id, x, y }) => ({ key: id, x, y }))],
    labels: [...labels.values()],
  };
}
