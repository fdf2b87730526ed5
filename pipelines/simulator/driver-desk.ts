import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { Driver, Hop } from './day.ts';
import { driverFields } from './plan-events.ts';
import type { Traffic } from './traffic.ts';

const CHANGE_TIME = 5 * MINUTE;
const LONGEST_WITH_OVERTIME = 9.5 * HOUR;

/** Hands the work that drivers cannot reach to others who are stranded there, or to standby drivers. */
export class DriverDesk {
  readonly #traffic: Traffic;
  #standbys = 0;
  #orders = 0;

  constructor(traffic: Traffic) {
    this.#traffic = traffic;
  }

  /** Looks at each driver whose train has been delayed or cancelled since the last time. */
  replan(): void {
    const { troubledDrivers } = this.#traffic;
    const changed: Driver[] = [];
    const open: Hop[][] = [];
    for (const driver of troubledDrivers) {
      const [kept, ...rest] = reachableParts(driver.hops.filter((hop) => !hop.isCancelled));
      if (rest.length === 0) continue;
      driver.hops = kept;
      changed.push(driver);
      open.push(...rest);
    }
    troubledDrivers.clear();
    for (const work of open.sort((a, b) => a[0].departure - b[0].departure)) {
      const stranded = changed.find(
        ({ hops }) =>
          canReach(hops[hops.length - 1], work[0]) &&
          work[work.length - 1].arrival - hops[0].departure <= LONGEST_WITH_OVERTIME,
      );
      if (stranded) give(stranded, work);
      else changed.push(this.#standbyFor(work));
    }
    if (changed.length > 0) this.#tell(changed);
  }

  /** A standby driver takes over all that is planned from a time on. */
  relieve(driver: Driver, from: Seconds): void {
    const work = driver.hops.filter((hop) => hop.departure >= from);
    driver.hops = driver.hops.filter((hop) => hop.departure < from);
    if (work.length > 0) this.#tell([driver, this.#standbyFor(work)]);
  }

  #standbyFor(work: Hop[]): Driver {
    return give({ id: this.#traffic.railway.id(`R${++this.#standbys}`), hops: [] }, work);
  }

  /** As one plan, so that no train is without a driver in between. */
  #tell(drivers: readonly Driver[]): void {
    const { agenda, railway, day } = this.#traffic;
    agenda.tellAsPlan(railway.id(`drivers-${day.date}-${++this.#orders}`), () => {
      for (const driver of drivers) agenda.tell('crew-duty.set', driverFields(railway, day.date, driver));
    });
  }
}

function give(driver: Driver, work: readonly Hop[]): Driver {
  driver.hops.push(...work);
  for (const hop of work) hop.driver = driver;
  return driver;
}

function reachableParts(hops: readonly Hop[]): Hop[][] {
  const parts: Hop[][] = [];
  for (const [index, hop] of hops.entries()) {
    if (index > 0 && canReach(hops[index - 1], hop)) parts[parts.length - 1].push(hop);
    else parts.push([hop]);
  }
  return parts;
}

function canReach(before: Hop, hop: Hop): boolean {
  if (before.stage.path.to !== hop.stage.path.from || before.arrival > hop.departure) return false;
  const hasLeft = hop.duties.length === 0;
  const staysOn = hop.duties.some(({ last, hops }) => (hops[hops.indexOf(hop) - 1] ?? last) === before);
  return hasLeft || staysOn || before.arrival + before.trip.reported + CHANGE_TIME <= hop.departure;
}
