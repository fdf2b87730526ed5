import type { ConflictMaps } from '../conflict-maps.ts';
import { originOf } from '../derived/rotations.ts';
import type { Link, Rotation, Run } from '../derived/types.ts';
import { departureFrom } from '../facts/calls.ts';
import { type Railway, samePlace } from '../railway.ts';
import { CORE_RULES, kindsOf } from '../rules/index.ts';
import { parseLacks } from '../rules/lacks.ts';
import { forecastFor } from './hops.ts';
import type { Written } from './trials.ts';

/** The rules that stop looking at a trip when its unit is unknown. What others lack moves along with the work. */
const ON_THE_UNIT = new Set([...kindsOf(CORE_RULES), 'not-cleared', 'restricted-unit']);

/** Whether a move does what cannot be done, in a way that no rule would notice. */
export function isCheat(railway: Railway, { lacks }: ConflictMaps, written: Written): boolean {
  const rotations = [...written(railway.rotations).values()];
  const runs = written(railway.runs);
  // A trip with no unit lacks nothing, so any unit of unknown type would seem to blind a rule.
  const wasUncovered = (key: string): boolean => runs.get(key)?.before?.pieces.length === 0;
  const planned = new Set(rotations.flatMap(({ before }) => tightTurns(railway, before)));
  return (
    rotations.some(({ before, after }) => before && after && startsElsewhere(railway, before, after)) ||
    rotations.some(({ after }) => tightTurns(railway, after).some((turn) => !planned.has(turn))) ||
    [...written(lacks)].some(
      ([key, { before, after }]) => before && after && blindsRule(before, after) && !wasUncovered(key),
    ) ||
    [...runs.values()].some(({ before, after }) => before && after && rewritesHistory(railway, before, after))
  );
}

/** Whether a rule can no longer check a trip that it could. */
function blindsRule(before: string, after: string): boolean {
  const lacking = new Set(parseLacks(before).map(([kind]) => kind));
  return parseLacks(after).some(([kind]) => ON_THE_UNIT.has(kind) && !lacking.has(kind));
}

function rewritesHistory(railway: Railway, before: Run, after: Run): boolean {
  const { lastActual } = forecastFor(railway, after);
  const unitsOn = ({ formations }: Run, hop: number): string | undefined =>
    formations[hop]?.pieces
      .map(({ rotation }) => rotation)
      .sort()
      .join();
  return before.formations.some(
    (_, hop) => departureFrom(hop) <= lastActual && unitsOn(before, hop) !== unitsOn(after, hop),
  );
}

/** No link leads into a rotation's first piece, so only that piece says where its unit begins. */
function startsElsewhere(railway: Railway, before: Rotation, after: Rotation): boolean {
  const [was, is] = [before.pieces.at(0), after.pieces.at(0)];
  return !!was && !!is && after.start?.piece !== is && !samePlace(railway, originOf(was), originOf(is));
}

/** Where a station states no turn time, the rules trust a tight turn in the plan. A fix may not invent one. */
function tightTurns({ facts, settings }: Railway, rotation: Rotation | undefined): string[] {
  const isTight = ({ b, sound, through, turnSeconds }: Link): boolean =>
    sound &&
    !through &&
    turnSeconds < settings.turnSeconds &&
    facts.stations.get(originOf(b))?.minTurnaround === undefined;
  return rotation?.links.filter(isTight).map(({ a, b }) => `${a.tripKey}\n${b.tripKey}`) ?? [];
}
