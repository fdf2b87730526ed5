import { destinationOf, originOf } from '../derived/rotations.ts';
import type { Piece } from '../derived/types.ts';
import type { Seconds } from '../time.ts';
import type { Line } from './rule.ts';
import type { Words } from './words.ts';

/** Opens a sum with a piece's planned arrival. */
export function plannedArrival(say: Words, piece: Piece): Line {
  const [train, station] = [say.train(piece.trip), say.station(destinationOf(piece))];
  return [
    { en: `Planned arrival of ${train} at ${station}`, nl: `Geplande aankomst ${train} in ${station}` },
    say.time(piece.arrival),
  ];
}

export function plusDelay(say: Words, piece: Piece, arrival: Seconds): Line {
  return [{ en: 'Delay', nl: 'Vertraging' }, say.signed(arrival - piece.arrival)];
}

export function lessDeparture(say: Words, piece: Piece): Line {
  const [train, station] = [say.train(piece.trip), say.station(originOf(piece))];
  return [
    { en: `Planned departure of ${train} from ${station}`, nl: `Gepland vertrek ${train} uit ${station}` },
    `− ${say.time(piece.departure)}`,
  ];
}

/** The units of a train that have a figure such as their length, each once, by name and type. */
export function figures(
  say: Words,
  pieces: readonly Piece[],
  figure: 'seats' | 'length',
): [string, number][] {
  const once = new Map(pieces.map((piece) => [piece.rotation, piece]));
  return [...once.values()].flatMap((piece): [string, number][] => {
    const value = piece.type?.[figure];
    return value === undefined ? [] : [[`${say.who(piece)} (${piece.type?.unitType})`, value]];
  });
}
