import { MINUTE } from '../../domain/time.ts';
import { localTime } from './clock.ts';
import type { Duty, Hop, Unit } from './day.ts';
import { requirementsOf } from './infrastructure.ts';
import { callsOf, seatsNeeded } from './plan-events.ts';
import { lengthOf } from './platforms.ts';
import { type Incident, type Scene, startsTrain, takeHop } from './scene.ts';

// Orders that are given in error. Each is taken back before a train acts on it, so the traffic never knows.

/** Extra trains are numbered from here, plus the number of the train that they follow. */
const EXTRA_TRAINS = 700_000;

function assign({ agenda, day, railway }: Scene, duty: Duty, hop: Hop, spare: Unit): () => void {
  const tell = ({ number }: Unit): void =>
    agenda.tell('duty.assigned', {
      duty: duty.id,
      date: day.date,
      unit: railway.id(number),
      after: localTime(hop.departure),
    });
  tell(spare);
  return () => tell(duty.unit);
}

function spareFor({ day }: Scene, hop: Hop, suits: (spare: Unit) => boolean): Unit | undefined {
  return day.spares.find((spare) => spare.station === hop.stage.path.from && suits(spare));
}

function wrongSpare(isWrong: (spare: Unit, hop: Hop, duty: Duty) => boolean): Incident {
  return (scene) => {
    const find = (hop: Hop, duty: Duty) => spareFor(scene, hop, (spare) => isWrong(spare, hop, duty));
    const found = takeHop(scene, (hop, duty) => startsTrain(hop) && find(hop, duty) !== undefined);
    return found && assign(scene, found.duty, found.hop, find(found.hop, found.duty) as Unit);
  };
}

export const spareOfOtherFamily = wrongSpare(
  ({ type }, { duties }, { unit }) => duties.length > 1 && type.family !== unit.type.family,
);

export const spareTooSmall = wrongSpare(
  ({ type }, { duties, trip }) => duties.length === 1 && type.seats < seatsNeeded(trip),
);

export const spareNotEquipped = wrongSpare(({ type }, { trip }) =>
  trip.hops
    .flatMap(({ stage }) => stage.path.sections.flatMap(requirementsOf))
    .some((needed) => !type.equipment.includes(needed)),
);

export const spareGivenTwice: Incident = (scene) => {
  const find = (hop: Hop, { unit }: Duty) => spareFor(scene, hop, ({ type }) => type === unit.type);
  const first = takeHop(scene, (hop, duty) => startsTrain(hop) && find(hop, duty) !== undefined);
  const spare = first && find(first.hop, first.duty);
  const second = spare && takeHop(scene, (hop, duty) => startsTrain(hop) && find(hop, duty) === spare);
  if (!first || !second) return;
  const mends = [first, second].map(({ duty, hop }) => assign(scene, duty, hop, spare));
  return () => {
    for (const mend of mends) mend();
  };
};

/** The front unit is told to stay behind, and the rear one to run on. */
export const portionsMixedUp: Incident = (scene) => {
  const found = takeHop(scene, ({ trip, call, duties }) => {
    const before: Hop | undefined = trip.hops[call - 1];
    return duties.length === 1 && before?.duties.length === 2;
  });
  if (!found) return;
  const { trip, call } = found.hop;
  const { duties, arrival } = trip.hops[call - 1];
  for (const duty of duties) scene.calm.delete(duty);
  const swap = (): void =>
    scene.agenda.tell('duties.swapped', {
      date: scene.day.date,
      duties: [duties[0].id, duties[1].id],
      after: localTime(arrival),
    });
  swap();
  return swap;
};

export const platformMistyped: Incident = (scene) => {
  const { agenda, day, railway } = scene;
  const tooShort = (hop: Hop) =>
    railway.platforms.get(hop.stage.path.from)?.find(({ length }) => length < lengthOf(hop));
  const hop = takeHop(scene, (each) => each.call > 0 && tooShort(each) !== undefined)?.hop;
  const short = hop && tooShort(hop);
  if (!short) return;
  const { trip, call } = hop;
  const moveTo = (platform: string): void =>
    agenda.tell('trip.replatformed', { trip: railway.id(trip.number), date: day.date, call, platform });
  moveTo(short.platform);
  return () => moveTo(trip.platforms[call]);
};

/** A second unit is ordered from a stop that has no means to couple it. */
export const strengthenedAtHalt: Incident = (scene) => {
  const { agenda, day, railway, id } = scene;
  const found = takeHop(
    scene,
    ({ call, duties, stage }) =>
      call > 0 && duties.length === 1 && !railway.network.couplesAt(stage.path.from),
  );
  if (!found) return;
  const legs = [{ trip: railway.id(found.hop.trip.number), from: found.hop.call }];
  agenda.tell('duty.set', { duty: id, date: day.date, unitType: found.duty.unit.type.name, legs });
  return () => agenda.tell('duty.removed', { duty: id, date: day.date });
};

/** It is withdrawn, since no unit is found for it. */
export const extraTrain: Incident = (scene) => {
  const { agenda, day, railway } = scene;
  const model = takeHop(scene, (hop) => startsTrain(hop) && hop.trip.line !== undefined)?.hop.trip;
  if (!model) return;
  const number = EXTRA_TRAINS + model.number;
  const key = { trip: railway.id(number), date: day.date };
  const later = (hop: Hop): Hop => ({
    ...hop,
    departure: hop.departure + 10 * MINUTE,
    arrival: hop.arrival + 10 * MINUTE,
  });
  const calls = callsOf(railway, { ...model, hops: model.hops.map(later) });
  agenda.tell('trip.set', { ...key, number: String(number), line: model.line, calls });
  return () => agenda.tell('trip.removed', key);
};

/** Its unit is needed the next morning where it ends, and no spare stands there. */
export const lastTrainCancelled: Incident = (scene) => {
  const { agenda, day, railway } = scene;
  const found = takeHop(scene, (hop, { hops, unit }) => {
    const { trip, stage } = hops[hops.length - 1];
    const hasSpare = day.spares.some(({ type, station }) => type === unit.type && station === stage.path.to);
    return startsTrain(hop) && hop.trip === trip && !hasSpare;
  });
  if (!found) return;
  const key = { trip: railway.id(found.hop.trip.number), date: day.date };
  agenda.tell('trip.cancelled', key);
  return () => agenda.tell('trip.reinstated', key);
};
