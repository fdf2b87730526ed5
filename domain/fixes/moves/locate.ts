import { kilometresBetween } from '../../derived/kilometres.ts';
import type { Fix } from '../../facts/types.ts';
import { metresBetween } from '../../geography.ts';
import type { Railway } from '../../railway.ts';
import { lowestFirst, type Move } from '../move.ts';

/** A GPS fix this near to a station is taken to be at it. */
const NEAR_METRES = 2000;

/** The plan is told where a unit was seen. Later moves mend what that breaks. */
export const locateUnit: Move = {
  title: { en: 'say where the unit is', nl: 'standplaats vastleggen' },
  *options({ railway, conflict, say }) {
    const [unit] = conflict.units;
    const fix = conflict.kind === 'position-mismatch' && railway.facts.positions.get(unit);
    const station = fix && stationOf(railway, fix);
    if (!fix || !station) return;
    const { unitType } = railway.facts.units.get(unit) ?? {};
    const kmToService = kilometresLeft(railway, fix);
    yield {
      orders: [{ type: 'unit.set', at: say.iso(fix.at), unit, unitType, station, kmToService }],
      station,
      trains: [],
      sentence: {
        en: `record that unit ${unit} stands at ${say.station(station)}`,
        nl: `leg vast dat treinstel ${unit} in ${say.station(station)} staat`,
      },
    };
  },
};

function stationOf({ facts }: Railway, { station, position }: Fix): string | undefined {
  if (!position) return station;
  const near = facts.stations.values().flatMap((each) => {
    const metres = each.position ? metresBetween(each.position, position) : Infinity;
    return metres <= NEAR_METRES ? { station: each.station, metres } : [];
  });
  return lowestFirst(near, ({ metres }) => metres).at(0)?.station;
}

/** A `unit.set` replaces the whole unit, so it must state these again. */
function kilometresLeft(railway: Railway, { unit, at }: Fix): number | undefined {
  const service = railway.facts.units.get(unit)?.service;
  return service && Math.max(0, service.km - kilometresBetween(railway, unit, service.time, at));
}
