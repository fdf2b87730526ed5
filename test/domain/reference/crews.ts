import { dated, seconds, stretch } from './calls.ts';
import { legsOf } from './legs.ts';
import { arrival, departure, linksOf, piecesOf } from './rotations.ts';
import { conflict, hasLeft, isPast, onHop } from './world.ts';

const inOrder = (events) => events.toSorted((a, b) => seconds(a.at) - seconds(b.at));

/** Every version of each crew duty and every report on its driver, oldest first. */
export function crewsOf(events) {
  const crews = new Map();
  for (const event of inOrder(events.filter(({ crewDuty }) => crewDuty))) {
    const key = dated(event.date, event.crewDuty);
    if (!crews.has(key)) crews.set(key, { versions: [], reports: [] });
    crews.get(key)[event.type === 'crew-duty.set' ? 'versions' : 'reports'].push(event);
  }
  return [...crews.values()];
}

function drives({ date, legs }, trip, hop) {
  return legs.some((leg) => {
    const calls = dated(leg.date ?? date, leg.trip) === trip.key && stretch(trip, leg);
    return calls && calls.from <= hop && hop < calls.to;
  });
}

/** Looks at every half minute of the hop, or at its one instant. */
function isAway({ reports }, departure, arrival) {
  const away = (time) =>
    reports.findLast(({ type, at, start = type === 'crew.unavailable' ? at : undefined, end }) => {
      return (!start || seconds(start) < time) && (!end || time < seconds(end));
    })?.type === 'crew.unavailable';
  if (departure >= arrival) return away(arrival - 0.5) && away(departure + 0.5);
  for (let time = departure + 0.5; time < arrival; time += 30) if (away(time)) return true;
  return away(arrival - 0.5);
}

export function lacksDriver(world, trip, hop) {
  const drivers = world.crews.filter(({ versions }) => drives(versions.at(-1), trip, hop));
  if (drivers.length === 0)
    return world.crews.some(({ versions }) => versions.some((each) => drives(each, trip, hop)));
  const [departure, arrival] = [2 * hop + 1, 2 * hop + 2].map((moment) => world.forecast(trip, moment));
  return drivers.every((driver) => isAway(driver, departure, arrival));
}

export function crewLinksOf(facts, unitLinks) {
  const staysOnUnit = ({ a, b }) =>
    unitLinks.some(
      (own) =>
        own.sound &&
        own.a.trip === a.trip &&
        own.a.to === a.to &&
        own.b.trip === b.trip &&
        own.b.from === b.from,
    );
  return facts.crews.flatMap((crew) => {
    const { crewDuty: duty, date, legs: stated } = crew.versions.at(-1);
    const legs = legsOf(facts, [
      { duty, date, legs: stated.map((leg) => ({ ...leg, date: leg.date ?? date })) },
    ]);
    return linksOf(facts, legs, piecesOf(legs), (_facts, _b, gap) => Math.min(300, gap))
      .filter((link) => !staysOnUnit(link))
      .filter(({ a, b }) => ![a, b].some((piece) => isAway(crew, departure(piece), arrival(piece))));
  });
}

export function crewConnections(world) {
  return world.crewLinks.flatMap((link) => {
    const { a, b } = link;
    if (link.unseen || hasLeft(b) || isPast(world, b.trip, 2 * b.from + 1)) return [];
    const found = (shortfall) =>
      conflict('crew-connection', [a.trip, b.trip], b, onHop(world, b.trip, b.from), { shortfall });
    if (!link.sound) return found(link.gap < 0 ? -link.gap : undefined);
    const wait = world.ready(link) - departure(b);
    return link.knocksOn && !link.through && wait >= 60 ? found(wait) : [];
  });
}
