import { departureFrom } from '../facts/calls.ts';
import type { Trip } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import type { Words } from '../rules/words.ts';
import { toSeconds } from '../time.ts';
import { type Hop, piecesOn } from './hops.ts';
import type { Order } from './move.ts';
import type { Stand } from './stands.ts';

export const NO_WORDS: Phrase = { en: '', nl: '' };

/** `unit 9547`, or `duty A1` where it has no unit. */
export function nameOf(who: Pick<Stand, 'unit' | 'last' | 'next'> | { unit?: string; duty: string }): Phrase {
  if (who.unit !== undefined) return { en: `unit ${who.unit}`, nl: `treinstel ${who.unit}` };
  const duty = 'duty' in who ? who.duty : (who.last ?? who.next)?.duty;
  return { en: `duty ${duty}`, nl: `dienst ${duty}` };
}

export const trainsOf = (hops: readonly Hop[]): Trip[] => [...new Set(hops.map(({ run }) => run.trip))];

/** `3020 from Breukelen up to 3023 at Utrecht`: the ends of some neighbouring hops. */
export function stretchOf(say: Words, hops: readonly Hop[]): Phrase {
  const [first, last] = [hops[0], hops[hops.length - 1]];
  const [from, to] = [say.station(first.from), say.station(last.to)];
  const [train, ...later] = trainsOf(hops).map((trip) => say.train(trip));
  if (later.length === 0)
    return { en: `${train} from ${from} to ${to}`, nl: `${train} van ${from} tot ${to}` };
  const between = later
    .slice(0, -1)
    .map((number) => `, ${number}`)
    .join('');
  return {
    en: `${train} from ${from}${between} and ${later.at(-1)} as far as ${to}`,
    nl: `${train} vanaf ${from}${between} en ${later.at(-1)} tot ${to}`,
  };
}

/** The words for `drop`, as a clause: what is cancelled, and what runs with a unit less. */
export function dropped(say: Words, hops: readonly Hop[], withdrawn: readonly string[]): Phrase {
  const shortened = hops.filter(({ run, call }) =>
    piecesOn(run, call).some(({ rotation }) => !withdrawn.includes(rotation)),
  );
  const cancelled = hops.filter((hop) => !shortened.includes(hop));
  const clauses: Phrase[] = [];
  if (cancelled.length > 0) {
    const { en, nl } = stretchOf(say, cancelled);
    clauses.push({ en: `cancel ${en}`, nl: `hef ${nl} op` });
  }
  if (shortened.length > 0) {
    const [{ en, nl }, unit] = [stretchOf(say, shortened), nameOf(hops[0].piece)];
    clauses.push({ en: `run ${en} without ${unit.en}`, nl: `rijd ${nl} zonder ${unit.nl}` });
  }
  return { en: clauses.map(({ en }) => en).join('; '), nl: clauses.map(({ nl }) => nl).join('; ') };
}

/** The words for `retime`, as a clause that goes on from another. Empty where nothing is retimed. */
export function retimed(
  say: Words,
  { run, call }: Pick<Hop, 'run' | 'call'>,
  orders: readonly Order[],
): Phrase {
  const [first] = orders;
  if (first?.type !== 'trip.retimed') return NO_WORDS;
  const time = toSeconds(first.departure);
  const [train, station] = [say.train(run.trip), say.station(run.trip.stations[call])];
  const when = say.forecast(time, run.planned[departureFrom(call)]);
  const later = knockOn(orders);
  return {
    en: `; ${train} leaves ${station} at ${when}${later.en}`,
    nl: `; ${train} vertrekt om ${when} uit ${station}${later.nl}`,
  };
}

export function knockOn(orders: readonly Order[]): Phrase {
  const count = new Set(orders.map((order) => 'trip' in order && order.trip)).size - 1;
  if (count < 1) return NO_WORDS;
  if (count === 1) return { en: ', and 1 later train moves with it', nl: ', en 1 latere trein schuift mee' };
  return { en: `, and ${count} later trains move with it`, nl: `, en ${count} latere treinen schuiven mee` };
}
