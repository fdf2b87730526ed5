import type { DeskTrip } from '../../domain/desk/types.ts';
import type { Seconds } from '../../domain/time.ts';
import type { Picture } from '../state/live.ts';
import { arrivalAt, progressOf } from './forecast.ts';
import type { Gesture, Size } from './gestures.ts';
import type { Point } from './labels.ts';
import { type Network, sharesAlong, trackOf } from './track.ts';

/** The stations on a plane, north up, around the origin. */
export interface Plane extends Size {
  readonly points: ReadonlyMap<string, Point>;
}

/** The point of the plane in the middle of the picture. At zoom 1 the whole network fits. */
export interface Viewpoint extends Point {
  readonly zoom: number;
}

export const WHOLE: Viewpoint = { x: 0, y: 0, zoom: 1 };
const MAX_ZOOM = 200;
const MARGIN_PIXELS = 20;

/** Mercator's projection. Undefined where no station has a position. */
export function planeOf(stations: Picture['stations']): Plane | undefined {
  const placed = [...stations].flatMap(([id, { position }]) =>
    position
      ? { id, x: (position.lon * Math.PI) / 180, y: -Math.asinh(Math.tan((position.lat * Math.PI) / 180)) }
      : [],
  );
  if (placed.length === 0) return;
  const [[left, width], [top, height]] = (['x', 'y'] as const).map((side) => {
    const sorted = Float64Array.from(placed, (point) => point[side]).sort();
    return [sorted[0], sorted[sorted.length - 1] - sorted[0]];
  });
  const points = new Map(
    placed.map(({ id, x, y }) => [id, { x: x - left - width / 2, y: y - top - height / 2 }]),
  );
  return { points, width: width || 1e-4, height: height || 1e-4 };
}

function pixelsPerUnit(plane: Plane, { width, height }: Size, zoom: number): number {
  const room = (pixels: number): number => Math.max(1, pixels - 2 * MARGIN_PIXELS);
  return zoom * Math.min(room(width) / plane.width, room(height) / plane.height);
}

export function projection(plane: Plane, size: Size, view: Viewpoint): (point: Point) => Point {
  const pixels = pixelsPerUnit(plane, size, view.zoom);
  return ({ x, y }) => ({
    x: size.width / 2 + (x - view.x) * pixels,
    y: size.height / 2 + (y - view.y) * pixels,
  });
}

/** The middle of the picture stays over the network. */
export function viewAfter(plane: Plane, size: Size, view: Viewpoint, { scale, x, y }: Gesture): Viewpoint {
  const zoom = view.zoom * scale;
  if (zoom < 1) return WHOLE;
  if (zoom > MAX_ZOOM) return view;
  const pixels = pixelsPerUnit(plane, size, zoom);
  const moved = (from: number, shift: number, side: keyof Size): number => {
    const to = from + ((size[side] / 2) * (1 - scale) - shift) / pixels;
    return Math.max(-plane[side] / 2, Math.min(plane[side] / 2, to));
  };
  return { x: moved(view.x, x, 'width'), y: moved(view.y, y, 'height'), zoom };
}

export interface Place extends Point {
  /** Radians, clockwise from east. */
  readonly heading: number;
  /** At its next call. */
  readonly delay: Seconds;
}

/** Where on the plane a train is by its forecast, while it runs. */
export function placeOf(
  network: Network,
  { points }: Plane,
  trip: DeskTrip,
  time: Seconds,
): Place | undefined {
  const progress = progressOf(trip, time);
  if (!progress) return;
  const track = trackOf(network, trip.stations[progress.call], trip.stations[progress.call + 1]);
  const shares = sharesAlong(network, track);
  const next = shares.findIndex((share) => share > progress.share);
  const [from, to] = [points.get(track[next - 1]), points.get(track[next])];
  if (!from || !to) return;
  const part = (progress.share - shares[next - 1]) / (shares[next] - shares[next - 1]);
  return {
    x: from.x + (to.x - from.x) * part,
    y: from.y + (to.y - from.y) * part,
    heading: Math.atan2(to.y - from.y, to.x - from.x),
    delay: trip.delays?.[arrivalAt(progress.call + 1)] ?? 0,
  };
}

export function polyline(points: readonly Point[]): string {
  return points
    .map(({ x, y }, at) => `${at === 0 ? 'M' : 'L'}${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`)
    .join('');
}

/** An arrowhead, `length` from its middle to its tip. */
export function arrow({ x, y, heading }: Place, length: number): string {
  const corner = (turn: number): Point => ({
    x: x + Math.cos(heading + turn) * length,
    y: y + Math.sin(heading + turn) * length,
  });
  return `${polyline([corner(0), corner(2.45), corner(-2.45)])}z`;
}
