import { type ReactNode, useMemo, useRef } from 'react';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import { tripKeys } from '../state/focus.ts';
import { Drawing, selects, type Targets } from './drawing.tsx';
import { extentOf, forecast } from './forecast.ts';
import { useGestures, useSize } from './gestures.ts';
import type { Point } from './labels.ts';
import { useLineChoice } from './line-choice.ts';
import { type Axis, segmentsOf } from './line-geometry.ts';
import { type Plot, type Run, Runs } from './line-runs.tsx';
import { Blank, Pane, type PictureProps } from './pane.tsx';
import { PinShape } from './pin-shape.tsx';
import { isRinged, type Pin, pinName, type Scene, trainName } from './scene.ts';
import { useReveal } from './spot.ts';
import { shows, type TimeScale, xOf } from './time-scale.ts';
import { TimeGrid, TimeTools, useTimeWindow } from './time-window.tsx';
import { indexOf, tripsIn } from './trip-index.ts';

const MARGIN = { left: 132, top: 36, bottom: 14 };
const PIXELS_PER_HOUR = 280;
const LABEL_PIXELS = 13;
const LABEL_LETTERS = 18;

/** A trip's run is kept for as long as the trip and the axis are. A new network gives a new axis. */
const knownRuns = new WeakMap<DeskTrip, Run & { readonly axis: Axis }>();

function runsOn({ live }: Scene, axis: Axis, scale: TimeScale): Run[] {
  const runOf = (key: string, trip: DeskTrip): Run => {
    const known = knownRuns.get(trip);
    if (known?.axis === axis) return known;
    const run = { key, trip, axis, segments: segmentsOf(live, axis, trip, forecast) };
    knownRuns.set(trip, run);
    return run;
  };
  return [...tripsIn(live.trips, 'stations', axis.shares.keys())]
    .filter(([, trip]) => shows(scale, ...extentOf(trip)))
    .map(([key, trip]) => runOf(key, trip))
    .filter(({ segments }) => segments.length > 0)
    .sort((a, b) => a.trip.planned[0] - b.trip.planned[0]);
}

function pinsOn({ pins }: Scene, axis: Axis, scale: TimeScale, runs: readonly Run[]): Pin[] {
  const drawn = new Set(runs.map(({ key }) => key));
  return pins.filter(
    ({ conflict, due }) =>
      axis.shares.has(conflict.station) &&
      shows(scale, due) &&
      (conflict.trips.length === 0 || tripKeys(conflict).some((key) => drawn.has(key))),
  );
}

/** Where names would overlap, the ends go first, then those in focus, and then the busiest. */
function Stations({ scene, plot: { axis, scale, yOf } }: { scene: Scene; plot: Plot }): ReactNode {
  const calling = indexOf(scene.live.trips).stations.members;
  const rank = ([station, share]: [string, number]): number =>
    share === 0 || share === 1
      ? 2e6
      : scene.focus.stations.has(station)
        ? 1e6
        : (calling.get(station)?.size ?? 0);
  const named: number[] = [];
  return [...axis.shares]
    .sort((a, b) => rank(b) - rank(a))
    .map(([id, share]) => {
      const y = Math.round(yOf(share)) + 0.5;
      const hasRoom = named.every((other) => Math.abs(other - y) >= LABEL_PIXELS);
      if (hasRoom) named.push(y);
      const name = stationName(scene.live, id);
      return (
        <g key={id} className={scene.focus.stations.has(id) ? 'in-focus' : ''}>
          <path
            className={`station-line ${hasRoom ? '' : 'unnamed'}`}
            d={`M${scale.left - 3} ${y}h${scale.width + 3}`}
          />
          {hasRoom && (
            <text x={scale.left - 7} y={y} className="station-name" {...selects({ kind: 'station', id })}>
              <title>{name}</title>
              {name.length > LABEL_LETTERS ? `${name.slice(0, LABEL_LETTERS - 1)}…` : name}
            </text>
          )}
        </g>
      );
    });
}

function Blockages({ scene, plot: { axis, scale, yOf } }: { scene: Scene; plot: Plot }): ReactNode {
  return [...scene.live.blockages].map(
    ([id, { from, to, stations, start, end, liftedAt, text, incident }]) => {
      const closed = stations.length > 0 ? stations : [from, to ?? from];
      const heights = closed.flatMap((station) => axis.shares.get(station) ?? []).map(yOf);
      const until = Math.min(end ?? Infinity, liftedAt ?? Infinity, scale.start + scale.span);
      if (heights.length < (to === undefined ? 1 : 2) || until <= start || !shows(scale, start, until))
        return null;
      const [x, y] = [xOf(scale, Math.max(start, scale.start)), Math.min(...heights)];
      const height = Math.max(...heights) - y;
      const box = {
        x,
        width: xOf(scale, until) - x,
        ...(height < 8 ? { y: y - 4, height: 8 } : { y, height }),
      };
      return (
        <rect key={id} className="closed-area" {...box} {...selects({ kind: 'incident', id: incident })}>
          <title>{text ?? scene.words.signs.blockage}</title>
        </rect>
      );
    },
  );
}

/** The trains on one line's track, with time across and distance down. */
export function LineDiagram(props: PictureProps): ReactNode {
  const { scene } = props;
  const { live, words } = scene;
  const surface = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(surface);
  const time = useTimeWindow(scene.now, MARGIN.left, width - MARGIN.left, PIXELS_PER_HOUR);
  const { scale } = time;
  const { lines, line, axis, choose, reveal } = useLineChoice(scene);
  useGestures(surface, time.move);
  useReveal(scene, width > 0, (spot) => {
    reveal(spot);
    if (spot.during) time.reveal(...spot.during);
  });

  const plot = useMemo((): Plot | undefined => {
    const yOf = (share: number): number => MARGIN.top + share * (height - MARGIN.top - MARGIN.bottom);
    return axis && width > MARGIN.left ? { axis, scale, yOf, size: { width, height } } : undefined;
  }, [axis, scale, width, height]);
  const runs = plot ? runsOn(scene, plot.axis, scale) : [];
  const pins = plot ? pinsOn(scene, plot.axis, scale, runs) : [];
  const pointOf = ({ conflict, due }: Pin): Point => ({
    x: xOf(scale, due),
    y: plot?.yOf(plot.axis.shares.get(conflict.station) ?? 0) ?? 0,
  });
  const targets = (): Targets => ({
    trains: runs
      .filter(({ trip }) => trip.stations.every((station) => axis?.shares.has(station)))
      .map(({ key, trip }) => ({ kind: 'trip', id: key, name: trainName(scene, trip) })),
    stations: [...(axis?.shares.keys() ?? [])].map((id) => ({
      kind: 'station',
      id,
      name: stationName(live, id),
    })),
    troubles: pins
      .filter(({ trial }) => trial !== 'opens')
      .map((pin) => ({ kind: 'conflict', id: pin.conflict.id, name: pinName(scene, pin) })),
  });

  const choices = lines.length > 0 && (
    <>
      <select aria-label={words.line} value={line ?? ''} onChange={(event) => choose(event.target.value)}>
        {line === undefined && <option value="">–</option>}
        {lines.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      {axis?.isToScale === false && <small>{words.evenlySpaced}</small>}
    </>
  );

  return (
    <Pane {...props} name="diagram" choices={choices} tools={<TimeTools scene={scene} time={time} />}>
      <Drawing
        ref={surface}
        scene={scene}
        name={`${words.diagram} ${line ?? ''}`}
        targets={targets}
        press={time.press}
      >
        {!axis && <Blank scene={scene} reason={words.noLines} />}
        {plot && <TimeGrid scene={scene} scale={scale} />}
        {plot && (
          <svg className="drawn" aria-hidden="true">
            <pattern
              id="hatch"
              width={6}
              height={6}
              patternUnits="userSpaceOnUse"
              patternTransform="rotate(45)"
            >
              <path className="hatch" d="M3 0v6" />
            </pattern>
            <clipPath id="plot">
              <rect x={scale.left} width={scale.width} height={height} />
            </clipPath>
            <Stations scene={scene} plot={plot} />
            <Blockages scene={scene} plot={plot} />
            <g clipPath="url(#plot)">
              <Runs scene={scene} plot={plot} runs={runs} line={line} taken={pins.map(pointOf)} />
            </g>
            {pins.map((pin) => {
              const { id, severity } = pin.conflict;
              const { x, y } = pointOf(pin);
              return (
                <g
                  key={id}
                  transform={`translate(${x} ${y})`}
                  {...(pin.trial !== 'opens' && selects({ kind: 'conflict', id }))}
                >
                  <title>{pinName(scene, pin)}</title>
                  <PinShape severity={severity} trial={pin.trial} inFocus={isRinged(scene, pin)} />
                </g>
              );
            })}
          </svg>
        )}
      </Drawing>
    </Pane>
  );
}
