import type { ReactNode } from 'react';
import type { DeskTrip } from '../../domain/desk/types.ts';
import { selects } from './drawing.tsx';
import { planned } from './forecast.ts';
import type { Size } from './gestures.ts';
import { boxAround, Room } from './labels.ts';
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

/** The trains: other lines' faint and at the back, those in focus on top. */
export function Runs(props: { scene: Scene; plot: Plot; runs: readonly Run[]; line?: string }): ReactNode {
  const { scene, plot, runs, line } = props;
  const room = new Room(plot.size);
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
          <path className="run reach" d={pathOf(plot, segments)} />
          {plan && <path className="run plan" d={pathOf(plot, plan)} />}
          {STATES.map((state) => {
            const d = pathOf(
              plot,
              segments.filter((segment) => segment.state === state),
            );
            return d && <path key={state} className={`run ${state}`} d={d} />;
          })}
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
