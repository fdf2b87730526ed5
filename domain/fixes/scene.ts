import type { Conflict } from '../conflict.ts';
import type { OpenConflict } from '../conflict-maps.ts';
import type { Clash, Piece, Run } from '../derived/types.ts';
import { datedKey, departureFrom } from '../facts/calls.ts';
import type { Appointment } from '../facts/types.ts';
import { type Railway, samePlace } from '../railway.ts';
import { toSeconds } from '../time.ts';
import { hasLeft, hopsOf, stopsAt } from './hops.ts';
import { lowestFirst, type Present, type Scene, type Trouble } from './move.ts';

/** How many of a unit's turns before a conflict are tried for handing its work over. */
const HANDOVERS = 3;
const HANDOVERS_FOR_WORKSHOP = 8;

/** No change to a train's work helps with these. */
const NOT_OF_A_TRAIN = ['maintenance-missed', 'position-mismatch', 'silent-feed'];
/** Whichever unit runs the train, these stay. */
const NOT_OF_A_UNIT = [
  'blocked-route',
  'crew-connection',
  'crew-missing',
  'platform-clash',
  'single-track-clash',
];

/** Finds a conflict in the plan by the fields that all kinds have, so that a new rule needs nothing here. */
export function sceneOf(present: Present, { subject, conflict }: OpenConflict): Scene {
  const { runs, facts } = present.railway;
  const due = toSeconds(conflict.dueAt);
  const named = NOT_OF_A_TRAIN.includes(conflict.kind) ? undefined : conflict.trips.at(-1);
  const run = runs.get(subject) ?? (named === undefined ? named : runs.get(datedKey(conflict.date, named)));
  if (!run) {
    const appointment = facts.maintenance
      .find('unit', conflict.units[0] ?? '')
      .find(({ start }) => conflict.kind === 'maintenance-missed' && start === due);
    return { ...present, conflict, appointment, troubles: appointment ? keptFrom(present, appointment) : [] };
  }

  const calls = [...run.trip.stations.keys()];
  const visits = calls.filter((call) => run.trip.stations[call] === conflict.station);
  const [call] = lowestFirst(visits.length > 0 ? visits : calls, (each) =>
    Math.abs(run.planned[departureFrom(each)] - due),
  );
  // A unit that is left behind where it cannot be is kept off the train from its start.
  const isParting = ['coupling-not-possible', 'wrong-end'].includes(conflict.kind);
  const parted = isParting ? run.pieces.filter(({ to }) => to === call) : [];
  const troubles = [...new Set([...piecesAt(run, call, conflict.duties), ...parted])].flatMap(
    (piece): Trouble[] => {
      const hops = hopsOf(present.railway, piece.rotation);
      const first = parted.includes(piece) ? piece.from : Math.min(call, piece.to - 1);
      const index = hops.findIndex(
        (hop) =>
          hop.piece === piece && hop.call >= first && stopsOrStarts(hop, first) && !hasLeft(present, hop),
      );
      // Nothing that is done further on helps a train that has set out towards a blockage.
      if (index < 0 || (conflict.kind === 'blocked-route' && hops[index].call > call)) return [];
      return [{ hops, index, hop: hops[index] }];
    },
  );
  return {
    ...present,
    conflict,
    place: { run, call },
    clash: clashOf(present.railway, run, conflict),
    troubles,
  };
}

function clashOf(
  { clashes, runs }: Railway,
  run: Run,
  { kind, trips, station }: Conflict,
): Clash | undefined {
  if (!kind.endsWith('-clash') || trips.length < 2) return undefined;
  return clashes.find('tripKey', run.key).find((clash) =>
    clash.every(({ tripKey, call, stretch }) => {
      const { trip } = runs.get(tripKey) as Run;
      const stations = stretch ? [stretch.from, stretch.to] : [trip.stations[call]];
      return (
        trips.includes(trip.trip) && stations.includes(station) && !stretch === (kind === 'platform-clash')
      );
    }),
  );
}

const stopsOrStarts = ({ run, call }: Trouble['hop'], first: number): boolean =>
  call === first || stopsAt(run, call);

function piecesAt(run: Run, call: number, duties: readonly string[]): Piece[] {
  const named = run.pieces.filter(({ duty }) => duties.length === 0 || duties.includes(duty));
  const leaving = named.filter(({ from, to }) => from <= call && call < to);
  return leaving.length > 0 || duties.length === 0 ? leaving : named.filter(({ to }) => to === call);
}

/** The hop that last takes a unit away from its workshop in time, else the start of its last piece. */
function keptFrom(present: Present, { unit, station, start, end }: Appointment): Trouble[] {
  const hops = hopsOf(present.railway, unit);
  const ahead = hops.filter(
    (hop) => hop.departure < end && stopsAt(hop.run, hop.call) && !hasLeft(present, hop),
  );
  const hop =
    ahead.findLast(
      (each) =>
        samePlace(present.railway, each.from, station) &&
        (hops[hops.indexOf(each) - 1]?.arrives ?? 0) <= start,
    ) ?? ahead.find(({ piece }) => piece === ahead.at(-1)?.piece);
  return hop ? [{ hops, index: hops.indexOf(hop), hop }] : [];
}

/** Where another unit could take over: at each trouble, and at the turns before it, nearest first. */
export function handoversOf(scene: Scene): Trouble[] {
  if (NOT_OF_A_UNIT.includes(scene.conflict.kind)) return [];
  const most = scene.appointment ? HANDOVERS_FOR_WORKSHOP : HANDOVERS;
  return scene.troubles.flatMap(({ hops, index }) => {
    const found: Trouble[] = [];
    for (let at = index; at >= 0 && found.length < most && !hasLeft(scene, hops[at]); at--) {
      const hop = hops[at];
      if (at === index || hop.call === hop.piece.from) found.push({ hops, index: at, hop });
    }
    return found;
  });
}

/** From the conflict's call on: the hops that are yet to leave, for as long as the train stays the same. */
export function stretchAhead(scene: Scene): { run: Run; call: number; to: number } | undefined {
  if (!scene.place) return undefined;
  const { run, call: due } = scene.place;
  const { formations } = run;
  const ahead = [...formations.keys()].filter(
    (call) =>
      call >= due &&
      formations[call] &&
      formations[call] === formations[due] &&
      !hasLeft(scene, { run, call }),
  );
  return ahead.length > 0 ? { run, call: ahead[0], to: ahead[ahead.length - 1] + 1 } : undefined;
}
