import { MINUTE } from '../../domain/time.ts';
import type { Diagram, Hop } from './day.ts';
import type { Network, Route, Stage } from './network.ts';
import { hopsOf, type Run, TURN_SLACK } from './timetable.ts';
import type { UnitType } from './unit-types.ts';

/** Empty runs are numbered from here, plus their line's series. */
const EMPTY_RUNS = 400_000;
const DEPOT_MARGIN = 10 * MINUTE;

/** Covers a line's runs: one unit on all of them, and a second where the line asks for it. */
export function diagramsOf(
  route: Route,
  runs: readonly Run[],
  network: Network,
  idOf: (serial: number) => string,
): Diagram[] {
  const { type, peak, portion } = route.line;
  const diagrams: Diagram[] = [];
  const cover = (type: UnitType, isExtra: boolean, work: Hop[][]): void => {
    const chains = chain(work, network);
    if (!isExtra) addEmptyRuns(route, chains);
    for (const hops of chains) {
      const diagram = { id: idOf(diagrams.length + 1), type, isExtra, hops };
      // Most hops have one unit, and share one list.
      const alone = [diagram];
      for (const hop of hops) hop.diagrams = isExtra ? hop.diagrams.concat(diagram) : alone;
      diagrams.push(diagram);
    }
  };
  const during = (...periods: Run['period'][]): Hop[][] =>
    runs.filter((run) => periods.includes(run.period)).map((run) => run.hops);

  cover(type, false, during('peak', 'daytime', 'quiet'));
  if (peak) cover(peak, true, during('peak'));
  if (portion) {
    const count = route.out.findIndex(({ path }) => path.from.code === portion[1]);
    const stages = new Set<Stage>([...route.out.slice(0, count), ...route.back.slice(-count)]);
    const work = during('peak', 'daytime').map((hops) => hops.filter((hop) => stages.has(hop.stage)));
    cover(portion[0], true, work);
  }
  return diagrams;
}

/** Each departure takes the unit that came in last and has had time to turn, or else one more unit. */
function chain(work: Hop[][], network: Network): Hop[][] {
  const chains: Hop[][] = [];
  for (const hops of work.toSorted((a, b) => a[0].departure - b[0].departure)) {
    const station = hops[0].stage.path.from;
    const inBy = hops[0].departure - network.turnTime(station) - TURN_SLACK;
    const ready = chains.findLastIndex((chain) => {
      const { stage, arrival } = chain[chain.length - 1];
      return stage.path.to === station && arrival <= inBy;
    });
    const before = ready < 0 ? [] : chains.splice(ready, 1)[0];
    chains.push([...before, ...hops]);
  }
  return chains.sort((a, b) => a[0].departure - b[0].departure);
}

function addEmptyRuns({ line, depot }: Route, chains: Hop[][]): void {
  if (!depot) return;
  const [out, back] = depot;
  let number = EMPTY_RUNS + line.series;
  for (const hops of chains) {
    const [first, last] = [hops[0], hops[hops.length - 1]];
    if (first.stage.path.from === out.path.to) {
      hops.unshift(
        ...hopsOf({ number: ++number, load: 0 }, [out], first.departure - DEPOT_MARGIN - out.arrival),
      );
    }
    if (last.stage.path.to === back.path.from) {
      hops.push(...hopsOf({ number: ++number, load: 0 }, [back], last.arrival + DEPOT_MARGIN));
    }
  }
}
