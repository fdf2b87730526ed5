import { metresBetween } from '../../../domain/geography.ts';
import { range } from './calls.ts';

/** How running times weigh against distances, and the length of a section that has neither. */
const METRES_PER_SECOND = 22;
const UNKNOWN_METRES = 5000;

/** Two paths are equally short, with as many sections, and the rules do not choose. */
export class Tie extends Error {}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const joins = (section, a, b) =>
  (section.from === a && section.to === b) || (section.from === b && section.to === a);

/** Every way from one station to another that visits no station twice, as lists of directed sections. */
function ways(sections, from, to, visited = [from]) {
  if (from === to) return [[]];
  return sections
    .flatMap((section) => [section, { ...section, from: section.to, to: section.from }])
    .filter((step) => step.from === from && !visited.includes(step.to))
    .flatMap((step) => ways(sections, step.to, to, [...visited, step.to]).map((rest) => [step, ...rest]));
}

/** Gives the directed sections that lie between two stations. */
export function pathFinder({ stations, sections, trips }) {
  const set = [...sections.values()];
  const hopsOf = (trip) =>
    range(0, trip.calls.length - 1).map((hop) => ({
      from: trip.calls[hop].station,
      to: trip.calls[hop + 1].station,
      time: trip.published[2 * hop + 2] - trip.published[2 * hop + 1],
    }));
  const routes = [...trips.values()].map(hopsOf);
  const hops = routes.flat();

  function metres({ from, to }) {
    const km = set.find((section) => joins(section, from, to))?.km;
    if (km != null) return km * 1000;
    const [a, b] = [stations.get(from), stations.get(to)];
    return a?.lat != null && b?.lat != null ? metresBetween(a, b) : undefined;
  }

  const quickest = ({ from, to }) =>
    Math.min(...hops.filter((hop) => joins(hop, from, to)).map(({ time }) => time));
  const length = (step) =>
    metres(step) ?? (quickest(step) < Infinity ? quickest(step) * METRES_PER_SECOND : UNKNOWN_METRES);

  function isTrackOf(hop, way) {
    const measured = [hop, ...way].every((step) => metres(step) !== undefined);
    const [whole, ...parts] = measured
      ? [hop, ...way].map(metres)
      : [quickest(hop), ...way.map(({ time }) => time)];
    return sum(parts) <= 1.25 * whole && parts.every((part) => part < whole);
  }

  const stoppingWays = routes.flatMap((route) =>
    route.flatMap((_, first) => range(first + 2, route.length + 1).map((end) => route.slice(first, end))),
  );
  const isExpress = (hop) =>
    stoppingWays.some((way) => joins(hop, way[0].from, way.at(-1).to) && isTrackOf(hop, way));

  const implied = hops
    .filter((hop, index) => hops.findIndex((other) => joins(other, hop.from, hop.to)) === index)
    .filter((hop) => ways(set, hop.from, hop.to).length === 0 && !isExpress(hop));

  function shortest(from, to) {
    const cost = (way) => sum(way.map(length)) + way.length / 1000;
    const [best, next] = ways([...set, ...implied], from, to)
      .map((way) => ({ way, cost: cost(way) }))
      .sort((a, b) => a.cost - b.cost);
    if (next && next.cost - best.cost < 1e-6) throw new Tie();
    return (best?.way ?? []).map((step) => ({ ...step, metres: metres(step), length: length(step) }));
  }

  const known = {};
  return (from, to) => {
    known[`${from} ${to}`] ??= shortest(from, to);
    return known[`${from} ${to}`];
  };
}
