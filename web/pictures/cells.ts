import type { Seconds } from '../../domain/time.ts';
import { stationName } from '../incidents/titles.ts';
import type { Selection } from '../state/view.ts';
import { arrivalAt, departureFrom, planned } from './forecast.ts';
import { couplingsOf, delayOf } from './pieces.ts';
import type { Fixtures } from './rows.ts';
import { type Pin, pinName, type Scene } from './scene.ts';
import { nameOf, rowOf, tripsIn } from './trip-index.ts';
import { type Work, workOfRow } from './whereabouts.ts';

/** One thing in a row of the duty chart. */
export interface Cell {
  /** Unique in its row. */
  readonly id: string;
  readonly kind: 'work' | 'cancelled' | 'workshop' | 'defect' | 'pin';
  readonly start: Seconds;
  readonly end: Seconds;
  readonly text?: string;
  /** All that it shows, in words. Formatting times is slow, so this waits until it is drawn. */
  describe(): string;
  readonly selection?: Selection;
  readonly work?: Work;
  readonly pin?: Pin;
}

function cellOfWork({ live, clock, words }: Scene, work: Work): Cell {
  const { key, trip, piece, start, end } = work;
  const selection: Selection = { kind: 'trip', id: key };
  const train = (trip.empty ? words.emptyRun : words.train)(trip.number);
  const describe = (): string => {
    const partners = couplingsOf(work).map(({ other }) => nameOf(rowOf(other)));
    return [
      train,
      `${stationName(live, work.from)} ${clock.time(start)} – ${stationName(live, work.to)} ${clock.time(end)}`,
      words.duty(piece.duty),
      ...(delayOf(work) >= 60 ? [words.late(clock.duration(delayOf(work)))] : []),
      ...(partners.length > 0 ? [words.coupledTo(partners.join(', '))] : []),
    ].join(', ');
  };
  const id = `work ${key} ${piece.duty} ${piece.from}`;
  return { id, kind: 'work', start, end, describe, selection, work };
}

function cancelledCells({ live, words }: Scene, row: string): Cell[] {
  return [...tripsIn(live.trips, 'rows', [row])].flatMap(([key, trip]) =>
    (trip.gaps ?? [])
      .filter((gap) => rowOf(gap) === row)
      .map(
        ({ from, to }): Cell => ({
          id: `cancelled ${key} ${from}`,
          kind: 'cancelled',
          start: planned(trip, departureFrom(from)),
          end: planned(trip, arrivalAt(to)),
          describe() {
            const train = (trip.empty ? words.emptyRun : words.train)(trip.number);
            const ends = [from, to].map((call) => stationName(live, trip.stations[call]));
            return `${words.signs.cancelled}: ${train}, ${ends.join(' – ')}`;
          },
          selection: { kind: 'trip', id: key },
        }),
      ),
  );
}

/** In order of time. */
export function cellsOf(scene: Scene, fixtures: Fixtures, row: string): Cell[] {
  const { live, clock, words } = scene;
  const cells = [
    ...cancelledCells(scene, row),
    ...workOfRow(live.trips, row).map((work) => cellOfWork(scene, work)),
  ];
  for (const { station, start, end } of fixtures.appointments.get(row) ?? []) {
    const text = `${words.signs.workshop} ${stationName(live, station)}`;
    const describe = (): string => `${text}, ${clock.time(start)} – ${clock.time(end)}`;
    const selection: Selection = { kind: 'unit', id: nameOf(row) };
    cells.push({ id: `workshop ${start}`, kind: 'workshop', start, end, text, describe, selection });
  }
  for (const { at, effect, text, incident } of fixtures.defects.get(row) ?? []) {
    const describe = (): string => `${words.effects[effect]}, ${clock.time(at)}${text ? `: ${text}` : ''}`;
    const selection: Selection = { kind: 'unit', id: nameOf(row) };
    cells.push({
      id: `defect ${incident}`,
      kind: 'defect',
      start: at,
      end: at,
      text: '!',
      describe,
      selection,
    });
  }
  for (const pin of fixtures.pins.get(row) ?? []) {
    const { id } = pin.conflict;
    const selection: Selection | undefined = pin.trial === 'opens' ? undefined : { kind: 'conflict', id };
    const describe = (): string => pinName(scene, pin);
    cells.push({ id: `pin ${id}`, kind: 'pin', start: pin.due, end: pin.due, describe, selection, pin });
  }
  return [...new Map(cells.map((cell) => [cell.id, cell])).values()].sort((a, b) => a.start - b.start);
}
