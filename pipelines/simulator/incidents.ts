import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { Duty } from './day.ts';
import type { DriverDesk } from './driver-desk.ts';
import * as mishaps from './mishaps.ts';
import * as mistakes from './mistakes.ts';
import type { Incident } from './scene.ts';
import type { Traffic } from './traffic.ts';

type Hours = readonly [from: number, until: number];

const DAYTIME: Hours = [6, 20];
/** Between the tree and the storm, so that no order is taken back across a short turn. */
const MIDDAY: Hours = [9.75, 14];

/** With how often each happens in a national day, and when. */
const INCIDENTS: readonly (readonly [Incident, times: number, Hours])[] = [
  [mishaps.driverIll, 6, DAYTIME],
  [mishaps.gpsDies, 4, DAYTIME],
  [mishaps.platformClosed, 2, DAYTIME],
  [mishaps.calledToWorkshop, 2, DAYTIME],
  [mishaps.wheelsWorn, 1, MIDDAY],
  [mishaps.sidingsCutOff, 1, DAYTIME],
  [mishaps.sensorsFail, 1, MIDDAY],
  [mishaps.unitLeftBehind, 1, [9.5, 10.5]],
  [mistakes.extraTrain, 2, DAYTIME],
  [mistakes.platformMistyped, 2, DAYTIME],
  [mistakes.spareOfOtherFamily, 1, MIDDAY],
  [mistakes.spareTooSmall, 1, MIDDAY],
  [mistakes.spareNotEquipped, 1, MIDDAY],
  [mistakes.spareGivenTwice, 1, MIDDAY],
  [mistakes.portionsMixedUp, 1, MIDDAY],
  [mistakes.strengthenedAtHalt, 1, MIDDAY],
  [mistakes.lastTrainCancelled, 1, [21.1, 22]],
];

const NATIONAL_DUTIES = 620;
/** An incident that finds no occasion tries again, for an hour. */
const RETRY = 5 * MINUTE;

/** Scatters small incidents over the day. The controller acts on each after 4 to 12 minutes. */
export function scheduleIncidents(traffic: Traffic, drivers: DriverDesk): void {
  const { railway, day, agenda } = traffic;
  const random = railway.random('incidents', day.date);
  const touched = new Set<Duty>();
  let count = 0;

  function attempt(incident: Incident, until: Seconds): void {
    const duties = random
      .sample(day.duties, day.duties.length)
      .filter((duty) => !duty.cause && !touched.has(duty));
    const calm = new Set(duties);
    const id = railway.id(`order-${day.date}-${++count}`);
    const mend = incident({ agenda, day, railway, traffic, drivers, random, calm, id });
    if (mend) {
      for (const duty of duties) if (!calm.has(duty)) touched.add(duty);
      agenda.at(agenda.now + random.between(4 * MINUTE, 12 * MINUTE), mend);
    } else if (agenda.now < until) {
      agenda.at(agenda.now + RETRY, () => attempt(incident, until));
    }
  }

  for (const [incident, times, [from, until]] of INCIDENTS) {
    for (let left = (times * day.duties.length) / NATIONAL_DUTIES; left > 0; left--) {
      const time = day.midnight + random.between(Math.round(from * HOUR), until * HOUR);
      agenda.at(time, () => attempt(incident, time + HOUR));
    }
  }
}
