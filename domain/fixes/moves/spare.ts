import type { Hop } from '../hops.ts';
import { restOfDay } from '../loops.ts';
import { lowestFirst, type Move, type Option, type Scene, type Trouble } from '../move.ts';
import { assign, dateOf, drop, retime } from '../orders.ts';
import { handoversOf } from '../scene.ts';
import { hasDefect, isSpare } from '../stands.ts';
import { coming, effortOf, type Summons, summonable } from '../summons.ts';
import { dropped, NO_WORDS, nameOf, retimed, trainsOf } from '../wording.ts';

/** How many later pieces of a failed unit's duty a spare may start with. */
const LATER_STARTS = 3;

/** Where a spare joins a duty, and the hops that are given up until then. */
interface Start {
  readonly hop: Hop;
  readonly lost: readonly Hop[];
}

/** A unit with no more work today takes over the rest of a duty. It runs there empty if it must. */
export const bringSpare: Move = {
  title: { en: 'bring in a spare', nl: 'reserve inzetten' },
  *options(scene) {
    const starts: Start[] = [
      ...handoversOf(scene).map(({ hop }) => ({ hop, lost: [] })),
      ...scene.troubles.flatMap((trouble) => laterStarts(scene, trouble)),
    ];
    const found = starts.flatMap((start) => {
      const { piece, from, departure } = start.hop;
      const need = { station: from, time: departure, date: dateOf(piece) };
      const loss = start.lost.reduce((sum, hop) => sum + hop.arrival - hop.departure, 0);
      return summonable(
        scene,
        need,
        piece.type,
        (stand) => stand.unit !== undefined && stand.unit !== piece.unit && isSpare(stand, need.date),
      )
        .slice(0, 2)
        .map((summons) => ({ start, summons, effort: effortOf(summons, need, piece.type) + 4 * loss }));
    });
    for (const { start, summons } of lowestFirst(found, ({ effort }) => effort))
      yield optionOf(scene, start, summons);
  },
};

/** A failed unit goes no further, so its duty can also be taken up later on. */
function laterStarts({ railway, conflict }: Scene, trouble: Trouble): Start[] {
  if (conflict.kind === 'blocked-route' || !hasDefect(railway, trouble.hop.piece.rotation)) return [];
  const rest = restOfDay(trouble);
  return rest
    .flatMap((hop, at) => (at > 0 && hop.call === hop.piece.from ? { hop, lost: rest.slice(0, at) } : []))
    .slice(0, LATER_STARTS);
}

function optionOf(scene: Scene, { hop, lost }: Start, { stand, ready, journey }: Summons): Option {
  const { say } = scene;
  const withdrawn = [hop.piece.rotation];
  const { orders, words } = journey();
  const held = retime(scene, hop, ready);
  const [spare, brought, late] = [nameOf(stand), coming(words), retimed(say, hop, held)];
  const [station, train, { duty }] = [say.station(hop.from), say.train(hop.run.trip), hop.piece];
  const loss = lost.length > 0 && dropped(say, lost, withdrawn);
  const first = loss ? { en: `${loss.en}; `, nl: `${loss.nl}; ` } : NO_WORDS;
  return {
    orders: [...drop(scene, lost, withdrawn), assign(scene, hop, stand.rotation), ...held, ...orders],
    station: hop.from,
    trains: trainsOf([...lost, hop]),
    sentence: {
      en: `${first.en}at ${station}, give ${train} and the rest of duty ${duty} to spare ${spare.en}${brought.en}${late.en}`,
      nl: `${first.nl}geef in ${station} ${train} en de rest van dienst ${duty} aan reserve-${spare.nl}${brought.nl}${late.nl}`,
    },
  };
}
