import { memo, type ReactNode } from 'react';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { selects } from './drawing.tsx';
import { planned } from './forecast.ts';
import type { Size } from './gestures.ts';
import { boxAround, type Point, Room } from './labels.ts';
import { type Axis, type Segment, segmentsOf } from './line-geometry.ts';
import { isInFocus, type Scene, trainName, tripPasses } from './scene.ts';
import { type TimeScale, xOf } from './time-scale.ts';

export interface Plot {
  readonly axis: Axis;
  readonly scale: TimeScale;
  readonly size: Size;
  yOf(share: number): number;
}

/** A trip as the diagram draws it. */
export interface Run {
  readonly key: string;
  readonly trip: DeskTrip;
  readonly segments: readonly Segment[];
}

const STATES = ['cancelled', 'forecast', 'actual'] as const;

/** Segments that meet are joined, so that the dashes run on. */
function pathOf({ scale, yOf }: Plot, segments: readonly Segment[]): string {
  const point = (time: number, share: number): string =>
    `${xOf(scale, time).toFixed(1)} ${yOf(share).toFixed(1)}`;
  return segments
    .map(({ start, end, from, to }, at) => {
      const isJoined = segments[at - 1]?.end === start && segments[at - 1].to === from;
      return `${isJoined ? '' : `M${point(start, from)}`}L${point(end, to)}`;
    })
    .join('');
}

const Strokes = memo(function Strokes({
  plot,
  segments,
}: {
  plot: Plot;
  segments: readonly Segment[];
}): ReactNode {
  return (
    <>
      <path className="run reach" d={pathOf(plot, segments)} />
      {STATES.map((state) => {
        const d = pathOf(
          plot,
          segments.filter((segment) => segment.state === state),
        );
        return d && <path key={state} className={`run ${state}`} d={d} />;
      })}
    </>
  );
});

/** The transform that lays a train's number along its longest segment with room for it. */
function numberPlace({ scale, yOf }: Plot, { segments }: Run, room: Room): string | undefined {
  const longestFirst = segments.toSorted((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from));
  for (const { start, end, from, to } of longestFirst.slice(0, 6)) {
    const [dx, dy] = [xOf(scale, end) - xOf(scale, start), yOf(to) - yOf(from)];
    const middle = { x: xOf(scale, start) + dx * 0.4, y: yOf(from) + dy * 0.4 };
    if (from === to || middle.x < scale.left + 16 || !room.claim(boxAround(middle, 26, 30))) continue;
    return `translate(${middle.x} ${middle.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  }
}

interface RunsProps {
  readonly scene: Scene;
  readonly plot: Plot;
  readonly runs: readonly Run[];
  readonly line?: string;
  /** Where no number may stand. */
  readonly taken: readonly Point[];
}

/** The trains: other lines' faint and at the back, those in focus on top. */
export function Runs({ scene, plot, runs, line, taken }: RunsProps): ReactNode {
  const room = new Room(plot.size);
  for (const point of taken) room.claim(boxAround(point, 10, 10));
  const filters = { ...scene.filters, line: '' };
  return runs
    .map((run) => {
      const isOwn = run.trip.line === line && tripPasses(filters, run.trip);
      return { run, rank: isInFocus(scene, run.key, run.trip) ? 2 : isOwn ? 1 : 0 };
    })
    .sort((a, b) => b.rank - a.rank)
    .map(({ run, rank }) => {
      const { key, trip, segments } = run;
      const place = rank > 0 ? numberPlace(plot, run, room) : undefined;
      const plan = rank > 0 && trip.delays && segmentsOf(scene.live, plot.axis, trip, planned);
      return (
        <g key={key} className={['faint', '', 'in-focus'][rank]} {...selects({ kind: 'trip', id: key })}>
          <title>{trainName(scene, trip)}</title>

          {plan && <path className="run plan" d={pathOf(plot, plan)} />}
          <Strokes plot={plot} segments={segments} />
          {place && (
            <text className="label" y={-7} transform={place}>
              {trip.number}
            </text>
          )}
        </g>
      );
    })
    .reverse();
}
