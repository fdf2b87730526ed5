import { isTurned } from '../../derived/composition.ts';
import { originOf } from '../../derived/rotations.ts';
import type { Run } from '../../derived/types.ts';
import { arrivalAt, departureFrom } from '../../facts/calls.ts';
import { samePlace } from '../../railway.ts';
import { piecesOn } from '../hops.ts';
import type { Move } from '../move.ts';
import { addLeg, freshId, retime, wholeMinute } from '../orders.ts';
import { stretchAhead } from '../scene.ts';
import { isSpare, type Stand } from '../stands.ts';
import { coming, summonable } from '../summons.ts';
import { nameOf, retimed } from '../wording.ts';

const KINDS = ['uncovered-leg', 'too-few-seats', 'restricted-unit'];

/** A unit with time to spare gets a new duty, on a stretch that has no unit, too few seats, or a faulty cab in front. */
export const addUnit: Move = {
  title: { en: 'add a unit', nl: 'materieel bijplaatsen' },
  *options(scene) {
    const { railway, say, conflict } = scene;
    const stretch = KINDS.includes(conflict.kind) && stretchAhead(scene);
    if (!stretch) return;
    const { run, call, to } = stretch;
    const { trip, date, stations } = run.trip;
    const [coupled] = piecesOn(run, call);
    if (coupled && railway.facts.stations.get(stations[call])?.coupling === false) return;

    const leads = conflict.kind === 'restricted-unit';
    const position = leads ? frontOf(run, call) : undefined;
    if (leads && position === undefined) return;

    const need = { station: stations[call], time: run.planned[departureFrom(call)], date };
    const { type } = coupled ?? run.pieces[0] ?? {};
    const hasTime = (stand: Stand): boolean =>
      isSpare(stand, date) ||
      (stand.next !== undefined && samePlace(railway, originOf(stand.next), stations[to]));
    for (const { stand, ready, journey } of summonable(scene, need, type, hasTime)) {
      const held = retime(scene, stretch, ready);
      const departure = held.length > 0 ? wholeMinute(ready) : need.time;
      const arrival = run.planned[arrivalAt(to)] + departure - need.time;
      const extra = {
        id: freshId(scene, date, `X-${trip}`),
        date,
        leg: { trip, from: call, to, ...(leads && { position }) },
        departure,
        arrival,
      };
      const { orders, words } = journey();
      const [unit, brought, late] = [nameOf(stand), coming(words), retimed(say, stretch, held)];
      const [train, start, end] = [
        say.train(run.trip),
        say.station(stations[call]),
        say.station(stations[to]),
      ];
      yield {
        orders: [...held, ...orders, ...addLeg(scene, stand, extra)],
        station: stations[call],
        trains: [run.trip],
        sentence: {
          en: `put ${unit.en} ${leads ? 'at the front of' : 'on'} ${train} from ${start} to ${end}${brought.en}${late.en}`,
          nl: `zet ${unit.nl} ${leads ? 'voorop' : 'op'} ${train} van ${start} tot ${end}${brought.nl}${late.nl}`,
        },
      };
    }
  },
};

/** The position that is ahead of a whole train on a hop, if each of its units has one. */
function frontOf(run: Run, hop: number): number | undefined {
  const pieces = piecesOn(run, hop);
  const positions = pieces.flatMap(({ position }) => position ?? []);
  if (positions.length < pieces.length) return undefined;
  return isTurned(run, 0, hop) ? Math.max(...positions) + 1 : Math.min(...positions) - 1;
}
