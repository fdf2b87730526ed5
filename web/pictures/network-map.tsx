import { type ReactNode, useMemo, useRef, useState } from 'react';
import { stationName } from '../incidents/titles.ts';
import { Drawing, selects, type Target, type Targets } from './drawing.tsx';
import { LATE_SECONDS } from './forecast.ts';
import { type Gesture, gestureOfKey, useGestures, useSize } from './gestures.ts';
import type { Point } from './labels.ts';
import { arrow, placeOf, planeOf, projection, viewAfter, WHOLE } from './map-geometry.ts';
import { isInside, type MapLayout, useMapLayout } from './map-layout.ts';
import { Blank, Pane, type PictureProps, Tool } from './pane.tsx';
import { PinShape } from './pin-shape.tsx';
import { byNumber } from './rows.ts';
import { type Scene, trainName } from './scene.ts';
import { useReveal } from './spot.ts';
import { ZoomTools } from './time-window.tsx';

const REACH_PIXELS = 9;

function targetsOf(scene: Scene, layout: Partial<MapLayout> = {}): Record<keyof Targets, (Target & Point)[]> {
  const { trains = [], stations = [], incidents = [] } = layout;
  return {
    trains: trains
      .toSorted((a, b) => byNumber(a.trip.number, b.trip.number))
      .map(({ key, trip, x, y }) => ({ kind: 'trip', id: key, name: trainName(scene, trip), x, y })),
    stations: stations.map(({ id, x, y }) => ({
      kind: 'station',
      id,
      name: stationName(scene.live, id),
      x,
      y,
    })),
    troubles: incidents
      .toSorted((a, b) => a.incident.due - b.incident.due)
      .map(({ incident, x, y }) => ({ kind: 'incident', id: incident.id, name: incident.title, x, y })),
  };
}

/** The track, stations and trains are one path each, since there may be thousands. */
function Shapes({ scene, layout, area }: { scene: Scene; layout: MapLayout; area: number }): ReactNode {
  const { trains, stations, blockages, incidents, rings, labels } = layout;
  const sizeFor = (count: number): number => Math.max(2, Math.min(6, Math.sqrt(area / (count + 1)) / 10));
  const size = sizeFor(trains.length);
  const arrows = (isLate: boolean): string =>
    trains
      .filter(({ delay }) => delay >= LATE_SECONDS === isLate)
      .map((train) => arrow(train, isLate ? size * 1.35 : size))
      .join('');
  return (
    <svg className="drawn" aria-hidden="true">
      <path className="routes" d={layout.routes} />
      <path className="track" d={layout.track} />
      <path className="dots" d={layout.dots} strokeWidth={sizeFor(stations.length) * 0.8} />
      {labels.map(
        ({ key, of, isStrong }) =>
          !isStrong && <circle key={key} className="named" cx={of.x} cy={of.y} r={3} />,
      )}
      <path className="trains" d={arrows(false)} />
      <path className="trains late" d={arrows(true)} />
      {blockages.map(({ id, path }) => {
        const { incident = '', text } = scene.live.blockages.get(id) ?? {};
        return (
          <g key={id} {...selects({ kind: 'incident', id: incident })}>
            <title>{text ?? scene.words.signs.blockage}</title>
            <path className="closed-bed" d={path} />
            <path className="closed-track" d={path} />
          </g>
        );
      })}
      {rings.map(({ key, x, y }) => (
        <circle key={key} className="ring" cx={x} cy={y} r={9} />
      ))}
      {labels.map(({ key, x, y, anchor, text, isStrong }) => (
        <text key={key} className={`label ${isStrong ? 'strong' : ''}`} x={x} y={y} textAnchor={anchor}>
          {text}
        </text>
      ))}
      {incidents.map(({ incident: { id, title, severity }, x, y }) => (
        <g key={id} transform={`translate(${x} ${y})`} {...selects({ kind: 'incident', id })}>
          <title>{title}</title>
          <PinShape severity={severity} inFocus={scene.selection?.id === id} />
        </g>
      ))}
    </svg>
  );
}

/** The network from its stations' positions, with its trains, blockages and incidents. */
export function NetworkMap(props: PictureProps): ReactNode {
  const { scene } = props;
  const { live, words } = scene;
  const surface = useRef<HTMLDivElement>(null);
  const size = useSize(surface);
  const plane = useMemo(() => planeOf(live.stations), [live.stations]);
  const [view, setView] = useState(WHOLE);
  const layout = useMapLayout(scene, plane, size, view);

  const move = (gesture: Gesture): void =>
    setView((last) => (plane ? viewAfter(plane, size, last, gesture) : last));
  const press = (key: string): boolean => {
    const gesture = gestureOfKey(key, size);
    if (gesture) move(gesture);
    else if (key === '0') setView(WHOLE);
    return gesture !== undefined || key === '0';
  };
  useGestures(surface, move);
  useReveal(scene, size.width > 0, ({ trip: key = '', station = '', conflict }) => {
    if (!plane) return;
    const trip = conflict ? undefined : live.trips.get(key);
    const point = (trip && placeOf(live, plane, trip, scene.now)) ?? plane.points.get(station);
    if (point && !isInside(size, projection(plane, size, view)(point)))
      setView({ ...view, x: point.x, y: point.y });
  });

  function targetAt(x: number, y: number): Target | undefined {
    const distance = (point: Point): number => Math.hypot(point.x - x, point.y - y);
    const isNear = (point: Point): boolean => distance(point) < REACH_PIXELS;
    const near = { trains: layout?.trains.filter(isNear), stations: layout?.stations.filter(isNear) };
    const { trains, stations } = targetsOf(scene, near);
    return [...trains, ...stations].sort((a, b) => distance(a) - distance(b))[0];
  }

  const unplaced = plane ? live.stations.size - plane.points.size : 0;
  const tools = (
    <>
      <Tool name={words.whole} icon="M3 6V3h3m4 0h3v3m0 4v3h-3m-4 0H3v-3" onClick={() => setView(WHOLE)} />
      <ZoomTools words={words} press={press} />
    </>
  );
  return (
    <Pane
      {...props}
      name="map"
      tools={tools}
      choices={unplaced > 0 && <small>{words.unplaced(unplaced)}</small>}
    >
      <Drawing
        ref={surface}
        scene={scene}
        name={words.map}
        targets={() => targetsOf(scene, layout)}
        targetAt={targetAt}
        press={press}
      >
        {!plane && <Blank scene={scene} reason={words.noPositions} />}
        {layout && <Shapes scene={scene} layout={layout} area={size.width * size.height} />}
      </Drawing>
    </Pane>
  );
}
