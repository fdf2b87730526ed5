import { HOUR, MINUTE, type Seconds } from '../../domain/time.ts';
import type { Agenda } from './agenda.ts';
import { localTime } from './clock.ts';
import {
  type Cause,
  type Day,
  type Driver,
  type Duty,
  type Hop,
  isThrough,
  type Movement,
  NO_DUTIES,
  type Trip,
  type Unit,
} from './day.ts';
import type { Railway } from './railway.ts';
import type { Random } from './random.ts';
import { stationsOf } from './stations.ts';
import { kmToClear, positionAlong, type Section } from './tracks.ts';

export interface Blockage {
  readonly section: Section;
  /** The end that is announced. */
  readonly end: Seconds;
  /** The end that comes true, which is no later. */
  readonly lifted: Seconds;
  readonly cause: Cause;
}

const SHORTEST_STOP = 30;
/** The share of its planned running time that a late train needs. */
const FLAT_OUT = 0.93;
const FIX_INTERVAL = 6 * MINUTE;
/** Units send their fixes in this many groups, spread over the interval. */
const FIX_TURNS = 60;

/** Sensors at these stations see each train leave. */
const sensors = new Set(stationsOf('ASD UT ZL'));

/** How often a train loses time, for each hour that it runs, and the most that it loses at once. */
const FAIR_WEATHER = { perHour: 0.22, worst: 9 * MINUTE };
const STORM = { perHour: 1.3, worst: 12 * MINUTE };

/** Runs a day's trains. One leaves when all its units have come in and turned, and its way is clear. */
export class Traffic {
  readonly railway: Railway;
  readonly day: Day;
  readonly agenda: Agenda;
  readonly blockages = new Set<Blockage>();
  /** Those whose trains are late or cancelled, until their duties have been looked at. */
  readonly troubledDrivers = new Set<Driver>();
  readonly withoutGps = new Set<Unit>();
  hasSensors = true;
  storm: Cause | undefined;
  /** The train that last entered each single track. */
  readonly #entered = new Map<Section, Movement>();
  readonly #random: Random;

  constructor(railway: Railway, day: Day, agenda: Agenda) {
    this.railway = railway;
    this.day = day;
    this.agenda = agenda;
    this.#random = railway.random('traffic', day.date);
  }

  start(): void {
    const { duties, midnight } = this.day;
    for (const duty of duties) this.dispatch(duty);
    for (let turn = 0; turn < FIX_TURNS; turn++) {
      const group = duties.filter((_, index) => index % FIX_TURNS === turn);
      const firstFix = this.agenda.now + (turn * FIX_INTERVAL) / FIX_TURNS;
      this.agenda.every(FIX_INTERVAL, firstFix, midnight + 26 * HOUR, () => {
        for (const duty of group) if (isActive(duty, this.agenda.now)) this.locate(duty);
      });
    }
  }

  /** Sends a duty on its next hop when it can go. Call it after every change to the duty. */
  dispatch({ hops: [hop] }: Duty): void {
    if (hop) this.agenda.at(this.#earliest(hop) + this.#random.between(0, 25), () => this.#leave(hop));
  }

  /** Closes a section. Trains that are on their way to it stop where they are. */
  block(blockage: Blockage): void {
    const { now } = this.agenda;
    this.blockages.add(blockage);
    this.agenda.at(blockage.lifted, () => this.blockages.delete(blockage));
    for (const movement of new Set(this.day.duties.flatMap((duty) => duty.movement ?? []))) {
      const { hop, duties } = movement;
      const km = kmAt(movement, now);
      if (km >= kmToClear(hop.stage.path, blockage.section)) continue;
      const remaining = movement.arrival - Math.max(now, movement.since);
      movement.km = km;
      movement.since = Math.max(movement.since, blockage.lifted + MINUTE);
      movement.arrival = movement.since + remaining;
      for (const duty of duties) duty.cause = blockage.cause;
      const delay = Math.max(blockage.end + remaining, movement.arrival) - hop.arrival;
      const heard = Math.min(now + this.#random.between(2 * MINUTE, 5 * MINUTE), blockage.lifted);
      this.agenda.at(heard, () => this.report(hop.trip, hop.call + 1, delay, blockage.cause));
    }
  }

  /** Tells a delay in whole minutes, if it is news. */
  report(trip: Trip, call: number, seconds: Seconds, cause?: Cause): void {
    const delay = Math.ceil(seconds / MINUTE) * MINUTE;
    if (delay === trip.reported) return;
    trip.reported = delay;
    for (const { driver } of trip.hops) if (driver) this.troubledDrivers.add(driver);
    const { date } = this.day;
    this.agenda.tell('trip.delayed', {
      trip: this.railway.id(trip.number),
      date,
      call,
      delay,
      ...(cause && { cause }),
    });
  }

  #earliest(hop: Hop): Seconds {
    let earliest = hop.notBefore;
    for (const { last, freeAt } of hop.duties) {
      const stop =
        last && isThrough(last, hop) ? SHORTEST_STOP : this.railway.network.turnTime(hop.stage.path.from);
      earliest = Math.max(earliest, freeAt + stop);
    }
    return earliest;
  }

  /** Does nothing if the train is not ready: whatever makes it ready will dispatch it again. */
  #leave(hop: Hop): void {
    const { duties, stage } = hop;
    const isComplete = duties.length > 0 && duties.every((duty) => !duty.movement && duty.hops[0] === hop);
    if (!isComplete || this.agenda.now < this.#earliest(hop)) return;
    for (const { section, end, lifted, cause } of this.blockages) {
      if (!stage.path.sections.includes(section)) continue;
      for (const duty of duties) duty.cause = cause;
      this.report(hop.trip, hop.call, end - hop.departure, cause);
      this.agenda.at(lifted + this.#random.between(MINUTE, 5 * MINUTE), () => this.#leave(hop));
      return;
    }
    const opposing = this.#opposing(hop);
    if (opposing) this.agenda.at(opposing.arrival + SHORTEST_STOP, () => this.#leave(hop));
    else this.#run(hop);
  }

  /** A train that is coming the other way over single track. One that stands at a blockage holds nobody up. */
  #opposing({ stage: { path } }: Hop): Movement | undefined {
    const { now } = this.agenda;
    for (const section of path.sections) {
      const other = this.#entered.get(section);
      if (other && other.hop.stage.path.to === path.from && other.since <= now && other.arrival > now)
        return other;
    }
  }

  #run(hop: Hop): void {
    const { now } = this.agenda;
    const planned = hop.arrival - hop.departure;
    const arrival = Math.max(
      now + Math.round(planned * FLAT_OUT),
      hop.arrival + this.#random.between(-20, 20),
    );
    const movement: Movement = { hop, duties: hop.duties, km: 0, since: now, arrival };
    hop.duties = NO_DUTIES;
    for (const duty of movement.duties) {
      duty.last = duty.hops.shift();
      duty.movement = movement;
      duty.unit.station = hop.stage.path.to;
      duty.unit.kmToService -= hop.stage.path.km;
    }
    const { from, sections } = hop.stage.path;
    for (const section of sections)
      if (this.railway.singleTrack.has(section)) this.#entered.set(section, movement);
    const [{ unit, cause }] = movement.duties;
    const delay = now - hop.departure;
    if (delay > hop.trip.reported + 2 * MINUTE) this.report(hop.trip, hop.call, delay, cause);
    this.#sight('trip.departed', hop.trip, hop.call);
    if (this.hasSensors && sensors.has(from)) {
      const [id, station] = [unit.number, from.code].map((name) => this.railway.id(name));
      this.agenda.tell('unit.located', { source: 'simulated-sensors', unit: id, station });
    }
    const { perHour, worst } = this.storm ? STORM : FAIR_WEATHER;
    if (this.#random.chance((perHour * planned) / HOUR)) this.#loseTime(movement, worst);
    this.agenda.at(movement.arrival, () => this.#arrive(movement));
  }

  #loseTime(movement: Movement, worst: Seconds): void {
    const { hop, duties } = movement;
    const cause = this.storm;
    // Squaring makes small losses common and great ones rare.
    movement.arrival += MINUTE + Math.round(this.#random.fraction() ** 2 * (worst - MINUTE));
    for (const duty of duties) duty.cause ??= cause;
    const delay = movement.arrival - hop.arrival;
    this.agenda.at(this.agenda.now + MINUTE, () => this.report(hop.trip, hop.call + 1, delay, cause));
  }

  #arrive(movement: Movement): void {
    const { hop, duties, arrival } = movement;
    if (this.agenda.now < arrival) {
      this.agenda.at(arrival, () => this.#arrive(movement));
      return;
    }
    this.#sight('trip.arrived', hop.trip, hop.call + 1);
    for (const duty of duties) {
      duty.movement = undefined;
      duty.freeAt = arrival;
      if (arrival < hop.arrival + MINUTE) duty.cause = undefined;
    }
    for (const duty of duties) this.dispatch(duty);
  }

  #sight(type: 'trip.departed' | 'trip.arrived', { number }: Trip, call: number): void {
    const time = localTime(this.agenda.now);
    this.agenda.tell(type, { trip: this.railway.id(number), date: this.day.date, call, time });
  }

  locate({ unit, movement }: Duty): void {
    const { now } = this.agenda;
    if (this.withoutGps.has(unit)) return;
    const position = movement ? positionAlong(movement.hop.stage.path, kmAt(movement, now)) : unit.station;
    const { lat, lon } = this.railway.position(position);
    this.agenda.tell('unit.located', { unit: this.railway.id(unit.number), lat, lon });
  }
}

/** A unit reports while it runs, once more when it has come in, and while it stands ready to leave. */
function isActive({ movement, freeAt, hops: [next] }: Duty, now: Seconds): boolean {
  return movement !== undefined || now < freeAt + FIX_INTERVAL || next?.departure < now + FIX_INTERVAL;
}

function kmAt({ hop, km, since, arrival }: Movement, time: Seconds): number {
  if (time <= since) return km;
  return km + ((hop.stage.path.km - km) * (time - since)) / (arrival - since);
}
