import type { Diagram, Hop } from './day.ts';

/** Orders each double set so that, where it parts, the unit that leaves first is not boxed in. */
export function orderUnits(diagrams: readonly Diagram[]): void {
  const coupled = diagrams.flatMap(({ isExtra, hops }) => (isExtra ? hops : []));
  const fronts = new Map<Hop, Diagram>();
  for (const hop of coupled.sort((a, b) => b.departure - a.departure)) {
    const { diagrams: pair, trip, call } = hop;
    const other = (diagram: Diagram): Diagram => pair[1 - pair.indexOf(diagram)];
    const [a, b] = pair.map(({ hops }): Hop | undefined => hops[hops.indexOf(hop) + 1]);
    const first = (b?.departure ?? Infinity) < (a?.departure ?? Infinity) ? 1 : 0;
    const next = [a, b][first];
    const leader = (next && a === b && fronts.get(next)) || pair[first];
    const front = next && reverses(hop, next) ? other(leader) : leader;
    fronts.set(hop, front);
    const reversals = trip.hops.slice(0, call).filter((each, index) => reverses(each, trip.hops[index + 1]));
    trip.front ??= reversals.length % 2 === 0 ? front : other(front);
  }
}

function reverses(before: Hop, after: Hop): boolean {
  return before.stage.path.sections.at(-1) === after.stage.path.sections[0];
}
