import type { ReactNode } from 'react';
import type { StationDetails, UnitDetails } from '../../domain/desk/detail-types.ts';
import { useClock, useWords } from '../language.ts';
import { useLive } from '../state/live.ts';
import { Pending, useDetails } from './details.tsx';
import { Part } from './parts.tsx';
import { STOCK_WORDS } from './stock-words.ts';
import './stock.css';

const HOURS = 24;
const TICKS = [0, 6, 12, 18];
const [WIDTH, HEIGHT, FOOT] = [320, 80, 16];

/** The metres that are stabled at a station in the coming day, against its room. */
export function Stabling({ id }: { id: string }): ReactNode {
  const words = useWords(STOCK_WORDS);
  const clock = useClock();
  const start = useLive(({ now }) => Math.floor(now / 3600) * 3600);
  const answer = useDetails<StationDetails>('stations', id);
  const { stablingLength: room, stock = [], unmeasured } = answer.body ?? {};
  const steps = [
    { time: start, metres: stock.findLast(({ time }) => time <= start)?.metres ?? 0 },
    ...stock.filter(({ time }) => start < time && time < start + HOURS * 3600),
  ];
  const peak = steps.reduce((most, step) => (step.metres > most.metres ? step : most));
  const xOf = (time: number): number => (WIDTH * (time - start)) / (HOURS * 3600);
  const yOf = (metres: number): number =>
    HEIGHT * (1 - metres / (1.25 * Math.max(1, room ?? 0, peak.metres)));
  const outline = (cap: number): string =>
    `M0 ${HEIGHT}${steps.map(({ time, metres }) => `H${xOf(time)}V${yOf(Math.min(metres, cap))}`).join('')}H${WIDTH}V${HEIGHT}Z`;
  return (
    <Part title={words.stabling}>
      <Pending answer={answer} />
      {answer.body && room === undefined && <p className="quiet">{words.noRoomKnown}</p>}
      {room !== undefined && (
        <>
          <svg className="stock" viewBox={`0 0 ${WIDTH} ${HEIGHT + FOOT}`} aria-hidden="true">
            <path className="over" d={outline(Infinity)} />
            <path className="within" d={outline(room)} />
            <path className="room" d={`M0 ${yOf(room)}H${WIDTH}`} />
            <text x={WIDTH - 3} y={yOf(room) + 11} textAnchor="end">
              {room} m
            </text>
            {TICKS.map((hour) => (
              <text key={hour} x={xOf(start + hour * 3600)} y={HEIGHT + FOOT - 3}>
                {clock.time(start + hour * 3600)}
              </text>
            ))}
          </svg>
          <p className={peak.metres > room ? 'critical' : undefined}>
            {words.peak(peak.metres, room, clock.time(peak.time))} {unmeasured && words.unmeasured}
          </p>
        </>
      )}
    </Part>
  );
}

export function Kilometres({ id }: { id: string }): ReactNode {
  const words = useWords(STOCK_WORDS);
  const clock = useClock();
  const now = useLive((live) => live.now);
  const answer = useDetails<UnitDetails>('units', id);
  const { left, planned = 0, visit } = answer.body?.service ?? {};
  const until =
    visit === undefined ? words.inThePlan : words.beforeVisit(`${clock.day(visit)} ${clock.time(visit)}`);
  const isKnown = left !== undefined && now < (visit ?? Infinity);
  return (
    <Part title={words.service}>
      <Pending answer={answer} />
      {answer.body && !isKnown && <p className="quiet">{words.noKilometres}</p>}
      {isKnown && (
        <p className={planned > left ? 'critical' : undefined}>
          {words.kilometres(left, planned)} {until}.
        </p>
      )}
    </Part>
  );
}
