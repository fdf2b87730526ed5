// biome-ignore-all lint/a11y/useSemanticElements: cells that are placed by time cannot be a table's
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell
import { type CSSProperties, memo, type ReactNode } from 'react';
import type { Seconds } from '../../domain/time.ts';
import { stationName } from '../incidents/titles.ts';
import { type Cell, cellsOf } from './cells.ts';
import { LATE_SECONDS } from './forecast.ts';
import { handoverOf, isRemainder } from './move.ts';
import type { Drag } from './moving.tsx';
import { couplingsOf, delayOf } from './pieces.ts';
import { PinShape } from './pin-shape.tsx';
import type { Fixtures } from './rows.ts';
import { isRinged, type Scene } from './scene.ts';
import { shows, type TimeScale, xOf } from './time-scale.ts';
import { nameOf, rowOf, unitOf } from './trip-index.ts';
import { type Work, whereabouts, workOfRow } from './whereabouts.ts';

export const ROW_PIXELS = 28;
export const HEAD_PIXELS = 132;
const ROOM_FOR_END = 38;

/** The id of a row's own cell, which holds its name. */
export const HEAD = 'head';

export function elementId(row: string, cell: string): string {
  return encodeURIComponent(`chart ${row} ${cell}`);
}

/** Cut off at the edges, so that the text of a bar stays in view. */
function boxOf(scale: TimeScale, start: Seconds, end: Seconds): { left: number; width: number } {
  const left = Math.round(Math.max(scale.left - 4, xOf(scale, start)));
  return {
    left,
    width: Math.max(0, Math.round(Math.min(scale.left + scale.width + 4, xOf(scale, end))) - left),
  };
}

/** A station's id where that is a telegraphic code, or else its name. */
function shortName({ live }: Scene, station: string): string {
  return /^\p{L}{1,5}$/u.test(station) ? station : stationName(live, station);
}

function delayText(work: Work): string {
  return delayOf(work) >= LATE_SECONDS ? `+${Math.round(delayOf(work) / 60)}` : '';
}

/** The pixels that a bar has left beside its number and delay. */
function roomIn(work: Work, width: number): number {
  return width - 7 * (work.trip.number.length + delayText(work).length);
}

function WorkText({ scene, work, width }: { scene: Scene; work: Work; width: number }): ReactNode {
  const delay = delayText(work);
  const room = roomIn(work, width);
  if (room < 2) return delay && width > 24 && <em>{delay}</em>;
  return (
    <>
      {room > 2 * ROOM_FOR_END && <span>{shortName(scene, work.from)}</span>}
      <b>
        {work.trip.number} {delay && <em>{delay}</em>}
      </b>
      {room > ROOM_FOR_END && <span>{shortName(scene, work.to)}</span>}
    </>
  );
}

interface RowProps {
  readonly scene: Scene;
  readonly scale: TimeScale;
  readonly fixtures: Fixtures;
  readonly row: string;
  readonly index: number;
  readonly inFocus: boolean;
  /** The id of the cell that the keyboard is on, if that is in this row. */
  readonly cursor?: string;
  readonly drag?: Drag;
}

function CellView({ scene, scale, row, cursor, drag, cell }: RowProps & { cell: Cell }): ReactNode {
  const { work, pin, selection } = cell;
  const isMoment = pin || cell.kind === 'defect';
  const box = boxOf(scale, cell.start, cell.end);
  const style: CSSProperties = isMoment ? { left: Math.round(xOf(scale, cell.start)) } : box;
  const inFocus =
    selection !== undefined && (pin ? scene.focus.conflicts : scene.focus.trips).has(selection.id);
  const classes = [
    pin ? 'chart-pin' : `chart-bar ${cell.kind}`,
    inFocus && 'in-focus',
    cursor === cell.id && 'cursor',
    work && scene.live.connection !== 'past' && handoverOf(work, scene.now) !== undefined && 'movable',
    work && work.end <= scene.now && 'done',
    work?.trip.empty && 'empty',
    work && delayOf(work) >= LATE_SECONDS && 'late',
    work && drag && isRemainder(drag.work, work) && 'lifted',
  ];
  const name = cell.describe();
  return (
    <div
      id={elementId(row, cell.id)}
      role="gridcell"
      aria-selected={inFocus}
      title={name}
      data-cell={cell.id}
      className={classes.filter(Boolean).join(' ')}
      style={style}
    >
      <span className="visually-hidden">{name}</span>
      <div aria-hidden="true" className="chart-text">
        {work && <WorkText scene={scene} work={work} width={box.width} />}
        {cell.text && (isMoment || box.width > 36) && <span>{cell.text}</span>}
      </div>
      {pin && (
        <svg viewBox="-10 -10 20 20" aria-hidden="true">
          <PinShape severity={pin.conflict.severity} trial={pin.trial} inFocus={isRinged(scene, pin)} />
        </svg>
      )}
    </div>
  );
}

/** The plan where the forecast differs from it, the couplings, and an end station that the bar has no room for. */
function Underlay(props: { scene: Scene; scale: TimeScale; work: Work; cells: readonly Cell[] }): ReactNode {
  const { scene, scale, work, cells } = props;
  const next = cells.find((cell) => cell.end > Math.max(cell.start, work.end));
  const gap = boxOf(scale, work.end, next?.start ?? Infinity);
  const namesGap = gap.width > 24 && roomIn(work, boxOf(scale, work.start, work.end).width) <= ROOM_FOR_END;
  const { start, end, plannedStart, plannedEnd } = work;
  const differs = Math.abs(start - plannedStart) >= 60 || Math.abs(end - plannedEnd) >= 60;
  return (
    <>
      {namesGap && (
        <small className="chart-gap" style={gap}>
          {shortName(scene, work.to)}
        </small>
      )}
      {differs && <div className="chart-plan" style={boxOf(scale, plannedStart, plannedEnd)} />}
      {couplingsOf(work).map(({ other, start, end }) => (
        <div
          key={`${other.duty} ${other.from}`}
          className="chart-coupling"
          style={boxOf(scale, start, end)}
        />
      ))}
    </>
  );
}

export const DutyRow = memo(function DutyRow(props: RowProps): ReactNode {
  const { scene, scale, fixtures, row, index, inFocus, cursor, drag } = props;
  const { live, words } = scene;
  const unit = unitOf(row);
  const cells = cellsOf(scene, fixtures, row).filter(
    ({ id, start, end, work }) =>
      id === cursor || shows(scale, Math.min(start, work?.plannedStart ?? start), end),
  );
  const isIdle = unit !== undefined && cells.every(({ kind }) => kind !== 'work' && kind !== 'workshop');
  const station = isIdle ? whereabouts(live, unit, scale.start + scale.span).station : undefined;
  const standing = station && words.standsAt(stationName(live, station));
  const defects = fixtures.defects
    .get(row)
    ?.map(({ effect }) => words.effects[effect])
    .join(', ');
  const detail = unit === undefined ? words.noUnit : live.units.get(unit)?.unitType;
  const name = [
    unit === undefined ? words.duty(nameOf(row)) : `${words.unit} ${unit}`,
    detail,
    defects,
    standing,
  ]
    .filter(Boolean)
    .join(', ');
  const offered = drag?.onto === row ? workOfRow(live.trips, rowOf(drag.work.piece)) : [];
  return (
    <div
      role="row"
      aria-rowindex={index + 1}
      aria-selected={inFocus}
      data-row={row}
      className={`chart-row ${drag?.onto === row ? 'target' : ''}`}
      style={{ top: index * ROW_PIXELS, height: ROW_PIXELS }}
    >
      <div
        id={elementId(row, HEAD)}
        role="rowheader"
        title={name}
        data-cell={HEAD}
        className={`chart-head ${cursor === HEAD ? 'cursor' : ''}`}
        style={{ width: HEAD_PIXELS }}
      >
        <span className="visually-hidden">{name}</span>
        <div aria-hidden="true" className="chart-text">
          <b>{nameOf(row)}</b>
          <small>{detail}</small>
          {defects && <span className="chart-bar defect">!</span>}
        </div>
      </div>
      <div aria-hidden="true">
        {standing && (
          <small className="chart-standing" style={{ left: HEAD_PIXELS + 8 }}>
            {standing}
          </small>
        )}
        {cells.map(({ id, work }) => work && <Underlay key={id} {...{ scene, scale, work, cells }} />)}
        {offered
          .filter((work) => drag && isRemainder(drag.work, work) && shows(scale, work.start, work.end))
          .map(({ key, trip, start, end }) => (
            <div key={`${key} ${start}`} className="chart-bar offered" style={boxOf(scale, start, end)}>
              <b>{trip.number}</b>
            </div>
          ))}
      </div>
      {cells.map((cell) => (
        <CellView key={cell.id} {...props} cell={cell} />
      ))}
    </div>
  );
});
