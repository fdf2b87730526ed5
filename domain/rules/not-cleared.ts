import type { Piece, Run } from '../derived/types.ts';
import { formationCause, hopsOf, onHop } from './hops.ts';
import type { Finding, TripRule } from './rule.ts';

/** A piece runs over a section that `requires` something that its type's `equipment` does not list. */
export const notCleared: TripRule = {
  kind: 'not-cleared',
  lacks(run) {
    if (run.paths.some(({ stretches }) => stretches.some(({ requires }) => !requires)))
      return {
        en: 'a section that does not say what it requires',
        nl: 'een baanvak waarvan de eisen niet bekend zijn',
      };
    return run.pieces.some((piece) => !piece.type?.equipment && lacking(run, piece, []).length > 0)
      ? { en: 'a unit with unknown equipment', nl: 'materieel met een onbekende uitrusting' }
      : undefined;
  },
  check: (run, forecast) =>
    run.pieces.flatMap((piece) => {
      const { type } = piece;
      return (type?.equipment ? lacking(run, piece, type.equipment) : []).map(
        ({ hop, from, to, missing }): Finding => ({
          ...onHop(run, forecast, hop),
          key: `${run.key}\n${piece.rotation}`,
          pieces: [piece],
          severity: 'critical',
          cause: formationCause([piece]),
          explain: {
            en: (say) =>
              `${say.who(piece)} (${type?.unitType}) runs ${say.train(run.trip)} from ${say.station(from)} to ` +
              `${say.station(to)}, which requires ${say.list(missing)}, and does not have that.`,
            nl: (say) =>
              `${say.who(piece)} (${type?.unitType}) rijdt trein ${say.train(run.trip)} van ${say.station(from)} naar ` +
              `${say.station(to)}, waar ${say.list(missing)} nodig is, en heeft dat niet.`,
          },
        }),
      );
    }),
};

/** People write `ETCS` and `etcs`, and `1500 V` and `1500V`. */
const plain = (name: string): string => name.replaceAll(' ', '').toLowerCase();

function lacking({ paths }: Run, piece: Piece, equipment: readonly string[]) {
  const has = (need: string): boolean =>
    equipment.includes(need) || equipment.map(plain).includes(plain(need));
  const found: { hop: number; from: string; to: string; missing: string[] }[] = [];
  for (const hop of hopsOf(piece)) {
    for (const { from, to, requires } of paths[hop].stretches)
      if (requires && !requires.every(has))
        found.push({ hop, from, to, missing: requires.filter((need) => !has(need)) });
  }
  return found;
}
