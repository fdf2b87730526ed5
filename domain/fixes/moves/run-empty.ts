import { type Hop, isStopped } from '../hops.ts';
import type { Move, Option, Scene } from '../move.ts';
import { dateOf, retime } from '../orders.ts';
import { hasDefect, type Stand, standBefore, standOf, turnAt } from '../stands.ts';
import { type Need, summon } from '../summons.ts';
import { NO_WORDS, nameOf, retimed } from '../wording.ts';

/** A unit that is in the wrong place runs empty to its next train, or to its workshop. */
export const runEmpty: Move = {
  title: { en: 'run empty', nl: 'leeg rijden' },
  *options(scene) {
    const { appointment, conflict } = scene;
    if (appointment) {
      const stand = standOf(scene, appointment.unit, appointment.start - 1);
      const date = stand?.last ? dateOf(stand.last) : conflict.date;
      if (stand) yield* send(scene, stand, { station: appointment.station, time: appointment.start, date });
      return;
    }
    for (const trouble of scene.troubles) {
      const { hop } = trouble;
      const need = { station: hop.from, time: hop.departure, date: dateOf(hop.piece) };
      yield* send(scene, standBefore(scene, trouble), need, hop);
    }
  },
};

function* send(scene: Scene, stand: Stand, need: Need, hop?: Hop): Generator<Option> {
  if (isStopped(scene, stand.rotation, need.time)) return;
  const summons = !hasDefect(scene.railway, stand.rotation, ['immobile']) && summon(scene, stand, need);
  if (!summons || summons.emptySeconds === 0) return;
  if (!hop && summons.ready - turnAt(scene.railway, need.station) > need.time) return;
  const { orders, words } = summons.journey();
  const held = hop ? retime(scene, hop, summons.ready) : [];
  const [unit, late] = [nameOf(stand), hop ? retimed(scene.say, hop, held) : NO_WORDS];
  yield {
    orders: [...held, ...orders],
    station: stand.station,
    trains: hop ? [hop.run.trip] : [],
    sentence: { en: `run ${unit.en} ${words.en}${late.en}`, nl: `rijd ${unit.nl} ${words.nl}${late.nl}` },
  };
}
