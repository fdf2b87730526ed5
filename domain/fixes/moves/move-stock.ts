import { compareText, originOf } from '../../derived/rotations.ts';
import { balancesOf } from '../../derived/stock.ts';
import { datedKey } from '../../facts/calls.ts';
import { samePlace } from '../../railway.ts';
import { addDays, toSeconds } from '../../time.ts';
import { lowestFirst, type Move, type Option, type Scene } from '../move.ts';
import { availableAt, hasDefect, type Stand, standOf } from '../stands.ts';
import { type Summons, summon } from '../summons.ts';
import { nameOf } from '../wording.ts';

/** How many of the nearest stations with room are tried for each unit. */
const YARDS = 2;

/** A unit that stands idle runs empty: to a place that is short tomorrow, or away from one that is full. */
export const moveStock: Move = {
  title: { en: 'move stock', nl: 'materieel overbrengen' },
  *options(scene) {
    if (scene.conflict.kind === 'off-balance') yield* toShortage(scene).map(optionOf);
    if (scene.conflict.kind === 'stabling-full') for (const each of fromCrowding(scene)) yield optionOf(each);
  },
};

function optionOf({ stand, journey }: Summons): Option {
  const [{ orders, words }, unit] = [journey(), nameOf(stand)];
  return {
    orders,
    station: stand.station,
    trains: [],
    sentence: { en: `run ${unit.en} ${words.en}`, nl: `rijd ${unit.nl} ${words.nl}` },
  };
}

function toShortage(scene: Scene): Summons[] {
  const { railway, conflict } = scene;
  const type = railway.workings.get(datedKey(conflict.date, conflict.duties[0]))?.pieces[0]?.type;
  if (!type) return [];
  const need = {
    station: conflict.station,
    time: toSeconds(conflict.dueAt),
    date: addDays(conflict.date, -1),
  };
  const surplus = balancesOf(railway, type.unitType, need.date).places.filter(
    ({ stock, needed }) => stock > needed,
  );
  const suits = ({ type: own, station, last, next }: Stand): boolean =>
    own?.unitType === type.unitType &&
    (!last || last.date <= need.date) &&
    (!next || samePlace(railway, originOf(next), need.station)) &&
    surplus.some((place) => samePlace(railway, place.station, station));
  const found = availableAt(scene, need.time, suits)
    .flatMap((stand) => summon(scene, stand, need) ?? [])
    .filter(({ ready }) => ready <= need.time);
  return lowestFirst(found, ({ emptySeconds }) => emptySeconds);
}

/** Those that stand longest go first. One that has more work there needs a second run, to come back. */
function* fromCrowding(scene: Scene): Generator<Summons> {
  const { railway, conflict, routes, now } = scene;
  const { stays, facts } = railway;
  const time = toSeconds(conflict.dueAt);
  const standing = [...stays.hash('station').keys(conflict.station)]
    .sort(compareText)
    .flatMap((rotation) =>
      (stays.get(rotation) ?? [])
        .filter(({ station, from, to }) => station === conflict.station && from <= time && time < to)
        .map((stay) => ({ ...stay, rotation })),
    );
  const nearest = lowestFirst([...routes.to(conflict.station).values()], ({ seconds }) => seconds)
    .map(({ station }) => station)
    .filter((station) => !samePlace(railway, station, conflict.station));
  for (const { rotation, from, length = 0 } of lowestFirst(standing, ({ to }) => 1 / to)) {
    const stand = standOf(scene, rotation, Math.max(from, now));
    if (!stand || hasDefect(railway, rotation, ['immobile'])) continue;
    const hasRoom = (station: string): boolean =>
      stays
        .find('station', station)
        .flat()
        .filter((stay) => stay.station === station && stay.from <= time && time < stay.to)
        .reduce((sum, stay) => sum + (stay.length ?? 0), length) <=
      (facts.stations.get(station)?.stablingLength ?? -1);
    for (const station of nearest.filter(hasRoom).slice(0, YARDS)) {
      const summons = summon(scene, stand, { station, time, date: stand.last?.date ?? conflict.date });
      if (summons) yield summons;
    }
  }
}
