import type { UnitType } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import { samePlace } from '../railway.ts';
import { MINUTE, type Seconds } from '../time.ts';
import { lowestFirst, type Order, type Present, type Scene } from './move.ts';
import { emptyRun, wholeMinute } from './orders.ts';
import { availableAt, misfit, type Stand, turnAt } from './stands.ts';
import { NO_WORDS } from './wording.ts';

/** The least notice on which an empty run can be arranged. */
const NOTICE = 5 * MINUTE;
/** An empty run that has time to spare comes in this much early. */
const MARGIN = 10 * MINUTE;
/** No train is held longer than this for a unit from elsewhere. */
const LONGEST_WAIT = 45 * MINUTE;
/** A step of `misfit` weighs as much as this much running or waiting. */
const MISFIT = 30 * MINUTE;

/** Where and when a unit is needed. */
export interface Need {
  readonly station: string;
  readonly time: Seconds;
  readonly date: string;
}

/** How a unit gets to where it is needed. */
export interface Summons {
  readonly stand: Stand;
  /** When it can leave from there. */
  readonly ready: Seconds;
  readonly emptySeconds: Seconds;
  /** Its empty run, with a clause to say so. None if it is there already. */
  journey(): { readonly orders: Order[]; readonly words: Phrase };
}

export function summon(present: Present, stand: Stand, { station, time, date }: Need): Summons | undefined {
  const { railway, routes, now, say } = present;
  if (samePlace(railway, stand.station, station)) {
    return { stand, ready: stand.ready, emptySeconds: 0, journey: () => ({ orders: [], words: NO_WORDS }) };
  }
  const route = routes.to(station).get(stand.station);
  if (!route) return undefined;
  const needed = route.seconds + turnAt(railway, station);
  const planned = stand.last ? stand.last.arrival + turnAt(railway, stand.station) : now;
  const departure = wholeMinute(Math.max(stand.ready, planned, now + NOTICE, time - needed - MARGIN));
  const journey = () => {
    const [from, to] = [stand.station, station].map((each) => say.station(each));
    const [leaves, arrives] = [departure, departure + route.seconds].map((each) => say.time(each));
    return {
      orders: emptyRun(present, stand, route, departure, date),
      words: {
        en: `empty from ${from} at ${leaves} to ${to} at ${arrives}`,
        nl: `leeg van ${from} (${leaves}) naar ${to} (${arrives})`,
      },
    };
  };
  return { stand, ready: departure + needed, emptySeconds: route.seconds, journey };
}

/** The units that pass a test and can meet a need, the most suitable first. */
export function summonable(
  present: Scene,
  need: Need,
  type: UnitType | undefined,
  suits: (stand: Stand) => boolean,
): Summons[] {
  const latest = Math.max(need.time, present.now) + LONGEST_WAIT;
  const found = availableAt(
    present,
    need.time,
    (stand) => suits(stand) && misfit(stand.type, type) < Infinity,
  )
    .flatMap((stand) => summon(present, stand, need) ?? [])
    .filter(({ ready }) => ready <= latest);
  return lowestFirst(found, (summons) => effortOf(summons, need, type));
}

export function effortOf(
  { stand, ready, emptySeconds }: Summons,
  need: Need,
  type: UnitType | undefined,
): number {
  return emptySeconds + 4 * Math.max(0, ready - need.time) + MISFIT * misfit(stand.type, type);
}

/** `, which comes empty from …`, or nothing. */
export function coming({ en, nl }: Phrase): Phrase {
  return en ? { en: `, brought ${en}`, nl: `, ${nl} gebracht` } : NO_WORDS;
}
