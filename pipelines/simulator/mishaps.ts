import { HOUR, MINUTE } from '../../domain/time.ts';
import { localTime } from './clock.ts';
import type { Hop } from './day.ts';
import { hubs } from './network.ts';
import { stationFields, unitFields } from './plan-events.ts';
import { lengthOf } from './platforms.ts';
import { type Incident, startsTrain, takeHop } from './scene.ts';

const CLOSURE = 30 * MINUTE;
const PLATFORM_MARGIN = 4 * MINUTE;
const OUTAGE = 25 * MINUTE;

/** For a repair. Its trains are moved to another platform, where one is free. */
export const platformClosed: Incident = (scene) => {
  const { agenda, day, railway, id } = scene;
  const first = takeHop(scene, ({ stage }) => !railway.network.couplesAt(stage.path.from))?.hop;
  if (!first) return;
  const station = first.stage.path.from;
  const platformOf = ({ trip, call }: Hop): string => trip.platforms[call];
  const [platform, start] = [platformOf(first), first.departure - PLATFORM_MARGIN];
  const end = start + CLOSURE;
  agenda.tell('blockage.set', {
    blockage: id,
    from: railway.id(station.code),
    platform,
    start: localTime(start),
    end: localTime(end),
    text: 'Platform edge under repair',
  });
  agenda.at(end, () => agenda.tell('blockage.lifted', { blockage: id }));
  return () => {
    const here = new Set(
      day.duties.flatMap(({ hops }) => hops.filter((hop) => hop.stage.path.from === station)),
    );
    for (const hop of here) {
      const { trip, call, departure } = hop;
      if (platformOf(hop) !== platform || departure < start || departure > end + MINUTE) continue;
      const taken = [...here]
        .filter((each) => Math.abs(each.departure - departure) < PLATFORM_MARGIN)
        .map(platformOf);
      const free = railway.platforms
        .get(station)
        ?.find((each) => each.length >= lengthOf(hop) && !taken.includes(each.platform));
      if (!free) continue;
      agenda.tell('trip.replatformed', {
        trip: railway.id(trip.number),
        date: day.date,
        call,
        platform: free.platform,
      });
    }
  };
};

/** A points failure cuts off most of a big station's sidings. */
export const sidingsCutOff: Incident = ({ agenda, day, railway, random }) => {
  const ends = day.diagrams
    .map(({ hops }) => hops[hops.length - 1].stage.path.to)
    .filter((end) => hubs.has(end));
  if (ends.length === 0) return;
  const fields = stationFields(railway, random.pick(ends));
  agenda.tell('station.set', { ...fields, stablingLength: 100 });
  return () => agenda.tell('station.set', fields);
};

/** The workshop wants a unit at once, and is talked out of it. */
export const calledToWorkshop: Incident = (scene) => {
  const { agenda, railway, id } = scene;
  const found = takeHop(scene, (hop) => startsTrain(hop) && hubs.has(hop.stage.path.from));
  if (!found) return;
  const start = found.hop.departure + MINUTE;
  agenda.tell('maintenance.set', {
    maintenance: id,
    unit: railway.id(found.duty.unit.number),
    station: railway.id(found.hop.stage.path.from.code),
    start: localTime(start),
    end: localTime(start + 2 * HOUR),
  });
  return () => agenda.tell('maintenance.removed', { maintenance: id });
};

/** An inspection leaves a unit few kilometres, until an engineer has had a second look. */
export const wheelsWorn: Incident = (scene) => {
  const { agenda, railway } = scene;
  const isLong = (hops: readonly Hop[]): boolean =>
    hops.reduce((km, { stage }) => km + stage.path.km, 0) > 400;
  const unit = takeHop(scene, (hop, { hops }) => startsTrain(hop) && isLong(hops))?.duty.unit;
  if (!unit) return;
  agenda.tell('unit.set', { ...unitFields(railway, unit), kmToService: 150 });
  return () => agenda.tell('unit.set', unitFields(railway, unit));
};

export const driverIll: Incident = (scene) => {
  const hop = takeHop(scene, startsTrain)?.hop;
  if (!hop?.driver) return;
  const { driver, departure } = hop;
  scene.agenda.tell('crew.unavailable', {
    crewDuty: driver.id,
    date: scene.day.date,
    start: localTime(departure),
  });
  return () => scene.drivers.relieve(driver, departure);
};

/** A portion is not coupled, and reports from where it stands. It rejoins its duty when that comes back. */
export const unitLeftBehind: Incident = (scene) => {
  const { agenda, day, traffic } = scene;
  const found = takeHop(
    scene,
    (hop, duty) =>
      startsTrain(hop) && hop.duties.length === 2 && !hop.trip.hops.at(-1)?.duties.includes(duty),
  );
  if (!found) return;
  const { duty, hop } = found;
  const station = hop.stage.path.from;
  const from = duty.hops.indexOf(hop);
  const back = duty.hops.findIndex(({ stage }, index) => index > from && stage.path.to === station);
  if (back < 0) return;
  const missed = duty.hops.splice(from, back + 1 - from);
  for (const each of missed) each.duties = each.duties.filter((other) => other !== duty);
  for (const each of [duty, ...hop.duties]) traffic.dispatch(each);
  const noticed = hop.departure + 40 * MINUTE;
  agenda.every(5 * MINUTE, hop.departure, noticed, () => traffic.locate(duty));
  const [after, until] = [hop.departure, missed[missed.length - 1].arrival].map(localTime);
  return () =>
    agenda.at(noticed, () => agenda.tell('duty.cut', { duty: duty.id, date: day.date, after, until }));
};

export const gpsDies: Incident = (scene) => {
  const { agenda, traffic } = scene;
  const found = takeHop(scene, (hop) => startsTrain(hop) && hop.trip.hops.length > 10);
  if (!found) return;
  const {
    duty: { unit },
    hop,
  } = found;
  agenda.at(hop.departure + 10 * MINUTE, () => traffic.withoutGps.add(unit));
  return () => agenda.at(hop.departure + 10 * MINUTE + OUTAGE, () => traffic.withoutGps.delete(unit));
};

export const sensorsFail: Incident = ({ agenda, traffic }) => {
  const back = agenda.now + OUTAGE;
  traffic.hasSensors = false;
  return () =>
    agenda.at(back, () => {
      traffic.hasSensors = true;
    });
};
