import { PLAN } from '../conflict.ts';
import { compareText } from '../derived/rotations.ts';
import type { Stay } from '../derived/types.ts';
import type { Seconds } from '../time.ts';
import { naming } from './lacks.ts';
import { type Finding, NOTHING, type SubjectRule } from './rule.ts';
import { total } from './words.ts';

/** The units that are planned to stand at a station are together longer than its `stablingLength`. */
export const stablingFull: SubjectRule = {
  kind: 'stabling-full',
  about: 'station',
  lacks({ trip, pieces, onward }, { facts, settings }) {
    const stabled = pieces.filter(
      (piece) =>
        !onward.some(({ a, b }) => a === piece && b.departure - a.arrival < settings.stablingSeconds),
    );
    if (stabled.some(({ to }) => facts.stations.get(trip.stations[to])?.stablingLength === undefined))
      return {
        en: 'a unit that is stabled at a station with no stablingLength',
        nl: 'materieel dat wordt opgesteld op een station zonder opstellengte',
      };
    return stabled.some(({ type, standIn }) => standIn || type?.length === undefined)
      ? {
          en: 'a unit of unknown length or circulation to stable',
          nl: 'op te stellen materieel met een onbekende lengte of omloop',
        }
      : undefined;
  },
  unchecked: ({ facts, fleet, rotations }) =>
    naming(
      {
        en: 'No length, or no stablingLength at its station, for spare unit',
        nl: 'Geen lengte, of geen opstellengte op het station, voor reservematerieel',
      },
      fleet.values().flatMap(({ unit, station, length }) => {
        const isKnown =
          length !== undefined && facts.stations.get(station ?? '')?.stablingLength !== undefined;
        return station === undefined || isKnown || rotations.get(unit) ? [] : unit;
      }),
    ),
  check(station, { facts, stays }) {
    const room = facts.stations.get(station)?.stablingLength;
    if (room === undefined) return NOTHING;
    const all = stays
      .values([...stays.hash('station').keys(station)].sort(compareText))
      .flat()
      .filter((stay) => stay.station === station);
    const forGood = Math.min(...all.flatMap(({ from, to }) => (to === Infinity ? from : [])));
    const here = all.filter(({ unit, from }) => unit !== undefined || from < forGood);
    return crowdings(here, room).map(({ start, end, worst }): Finding => {
      const standing = here.filter(({ from, to }) => from <= worst && worst < to);
      const length = total(standing.map((stay) => stay.length ?? 0));
      const shortfall = total([length, -room]);
      const disturbed = standing.filter(({ cause }) => cause.kind !== 'plan').sort((a, b) => a.from - b.from);
      return {
        key: station,
        severity: 'major',
        station,
        offset: standing[0].offset,
        dueAt: start,
        trips: [],
        pieces: [],
        units: standing.flatMap(({ unit }) => unit ?? []),
        shortfall,
        cause: disturbed.at(-1)?.cause ?? PLAN,
        endsAt: end,
        explain: {
          en: (say) =>
            `At ${say.time(worst)} the units that stand at ${say.station(station)} are ${say.number(length)} m long, ` +
            `and it has ${say.number(room)} m: ${say.number(shortfall)} m too much.`,
          nl: (say) =>
            `Om ${say.time(worst)} staat er ${say.number(length)} m materieel in ${say.station(station)}, ` +
            `en er is ${say.number(room)} m opstelspoor: ${say.number(shortfall)} m te veel.`,
        },
        arithmetic: (say) => [
          [
            { en: `Length of ${standing.length} units`, nl: `Lengte van ${standing.length} treinstellen` },
            say.number(length),
          ],
          [{ en: 'Stabling length', nl: 'Opstellengte' }, `− ${say.number(room)}`],
          [{ en: 'Metres too many', nl: 'Meters te veel' }, say.number(shortfall)],
        ],
      };
    });
  },
};

/** Each longest time for which the stays do not fit, with the first moment at which it is at its worst. */
function crowdings(stays: readonly Stay[], room: number): { start: Seconds; end: Seconds; worst: Seconds }[] {
  const steps = stays.flatMap(({ from, to, length = 0 }) => [
    { time: from, length },
    { time: to, length: -length },
  ]);
  steps.sort((a, b) => (a.time === b.time ? 0 : a.time - b.time));
  const found = [];
  let [length, peak, start, worst] = [0, room, 0, 0];
  for (const [index, step] of steps.entries()) {
    length = total([length, step.length]);
    if (steps[index + 1]?.time === step.time) continue;
    if (length > room && peak === room) start = step.time;
    if (length > peak) [peak, worst] = [length, step.time];
    if (length > room || peak === room) continue;
    found.push({ start, end: step.time, worst });
    peak = room;
  }
  return found;
}
