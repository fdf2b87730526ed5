import { z } from 'zod';
import { toSeconds } from '../time.ts';
import { deskSchemas } from './desk.ts';
import { event } from './envelope.ts';
import { statementSchema } from './statements.ts';
import { amount, callReference, date, delay, id, lat, lon, text, time } from './values.ts';

export const MAX_CALLS = 1000;
const MAX_LEGS = 2000;

const onTrip = { trip: id, date };
const range = { from: callReference.nullish(), to: callReference.nullish() };
const names = z.array(id).max(100);

/** The versions of the duties that a decision's author saw, by duty id. */
const versions = z.record(z.string(), z.int()).nullish();

const call = z
  .object({
    station: id,
    arrival: time.nullish(),
    departure: time.nullish(),
    platform: id.nullish(),
    pass: z.boolean().nullish(),
    /** Whether the train leaves with its other end in front. By default, if it leaves the way it came. */
    reverses: z.boolean().nullish(),
    /** The duties that leave it, front first. It overrules their positions from here on. */
    order: names.nullish(),
  })
  .refine((call) => call.arrival != null || call.departure != null, 'needs an arrival or a departure');

const calls = z
  .array(call)
  .min(2, 'must have at least two calls')
  .max(MAX_CALLS)
  .superRefine((list, context) => {
    let previous = -Infinity;
    for (const [index, call] of list.entries()) {
      for (const field of ['arrival', 'departure'] as const) {
        if (call[field] == null) continue;
        const planned = toSeconds(call[field]);
        if (planned < previous) {
          context.addIssue({
            code: 'custom',
            path: [index, field],
            message: 'is before the time ahead of it',
          });
        }
        previous = planned;
      }
    }
  });

const endsAfterStart = ({ start, end }: { start?: string | null; end?: string | null }): boolean =>
  start == null || end == null || toSeconds(end) > toSeconds(start);
const END_AFTER_START = { path: ['end'], error: 'must be after start' };

const leg = z.object({
  trip: id,
  date: date.nullish(),
  ...range,
  /** Its place in the train, lowest in front, as that faces when it leaves the trip's first call. */
  position: z.int().nullish(),
  /** Its unit or driver gets to its start in a way that the plan does not show. */
  travels: z.boolean().nullish(),
});
const legs = z.array(leg).max(MAX_LEGS);

const onCrewDuty = { crewDuty: id, date };
const period = { start: time.nullish(), end: time.nullish() };

const wholePosition = (event: { lat?: number | null; lon?: number | null }): boolean =>
  (event.lat == null) === (event.lon == null);

/** Every event, as it travels. Times stay text, so that a validated event can be stored and sent again. */
export const eventSchemas = [
  event('station.set', {
    station: id,
    name: text.nullish(),
    lat: lat.nullish(),
    lon: lon.nullish(),
    minTurnaround: amount.nullish(),
    coupling: z.boolean().nullish(),
    couplingTime: amount.nullish(),
    stablingLength: amount.nullish(),
    platforms: z
      .array(z.object({ platform: id, length: amount.nullish() }))
      .max(500)
      .nullish(),
  }).refine(wholePosition, 'lat and lon must come together'),
  event('section.set', {
    from: id,
    to: id,
    km: amount.nullish(),
    singleTrack: z.boolean().nullish(),
    requires: names.nullish(),
  }).refine((section) => section.from !== section.to, 'from and to must be different stations'),
  event('unit-type.set', {
    unitType: id,
    family: id.nullish(),
    carriages: amount.nullish(),
    length: amount.nullish(),
    seats: amount.nullish(),
    equipment: names.nullish(),
  }),
  event('unit.set', {
    unit: id,
    unitType: id.nullish(),
    station: id.nullish(),
    kmToService: z.number().nullish(),
  }),
  event('trip.set', {
    ...onTrip,
    number: id.nullish(),
    line: id.nullish(),
    empty: z.boolean().nullish(),
    seatsNeeded: amount.nullish(),
    continues: id.nullish(),
    calls,
  }),
  event('duty.set', {
    duty: id,
    date,
    unit: id.nullish(),
    unitType: id.nullish(),
    /** The source has no circulation, and this duty only stands in for the unknown one. */
    standIn: z.boolean().nullish(),
    legs,
  }),
  event('crew-duty.set', { ...onCrewDuty, legs }),
  event('maintenance.set', { maintenance: id, unit: id, station: id, start: time, end: time }).refine(
    endsAfterStart,
    END_AFTER_START,
  ),
  statementSchema,
  event('trip.removed', onTrip),
  event('duty.removed', { duty: id, date }),
  event('unit.removed', { unit: id }),
  event('maintenance.removed', { maintenance: id }),
  event('trip.delayed', {
    ...onTrip,
    call: callReference.nullish(),
    delay,
    departureDelay: delay.nullish(),
  }),
  event('trip.arrived', { ...onTrip, call: callReference, time }),
  event('trip.departed', { ...onTrip, call: callReference, time }),
  event('trip.cancelled', { ...onTrip, ...range }),
  event('trip.reinstated', { ...onTrip, ...range }),
  event('trip.retimed', { ...onTrip, call: callReference, departure: time }),
  event('trip.replatformed', { ...onTrip, call: callReference, platform: id }),
  /**
   * All that one source now says of a trip, in place of its earlier predictions and cancellations. With
   * neither `calls` nor `cancelled`, the trip has left that source's feed. What has happened stays.
   */
  event('trip.updated', {
    ...onTrip,
    source: id,
    calls: z
      .array(
        z.object({
          call: callReference,
          /** Predictions. Each carries on to later calls, like a `trip.delayed`. */
          arrival: time.nullish(),
          departure: time.nullish(),
          /** Actuals. */
          arrived: time.nullish(),
          departed: time.nullish(),
        }),
      )
      .max(MAX_CALLS)
      .nullish(),
    cancelled: z.array(z.object(range)).max(MAX_CALLS).nullish(),
  }),
  event('unit.located', { unit: id, lat: lat.nullish(), lon: lon.nullish(), station: id.nullish() }).refine(
    (fix) => wholePosition(fix) && (fix.lat != null || fix.station != null),
    'needs lat with lon, or a station',
  ),
  /** That cab is in front as the trip leaves that call, or else where the unit joins it. */
  event('unit.oriented', { unit: id, cab: id, ...onTrip, call: callReference.nullish() }),
  event('defect.reported', {
    defect: id,
    unit: id,
    effect: z.enum(['none', 'not-leading', 'out-of-service', 'immobile']),
    cab: id.nullish(),
    text: text.nullish(),
  }),
  event('defect.cleared', { defect: id }),
  event('blockage.set', {
    blockage: id,
    from: id,
    to: id.nullish(),
    platform: id.nullish(),
    oneWay: z.boolean().nullish(),
    start: time,
    end: time.nullish(),
    text: text.nullish(),
  }).refine(endsAfterStart, END_AFTER_START),
  event('blockage.lifted', { blockage: id }),
  /** Its `legs` stand in for a crew duty that the plan does not have. */
  event('crew.unavailable', { ...onCrewDuty, ...period, legs: legs.nullish() }).refine(
    endsAfterStart,
    END_AFTER_START,
  ),
  event('crew.available', { ...onCrewDuty, ...period }).refine(endsAfterStart, END_AFTER_START),
  event('duty.cut', { duty: id, date, after: time, until: time.nullish(), versions }),
  event('duty.assigned', { duty: id, date, unit: id.nullable(), after: time.nullish(), versions }),
  event('duties.swapped', { date, duties: z.tuple([id, id]), after: time, versions }).refine(
    ({ duties }) => duties[0] !== duties[1],
    'duties must be two different duties',
  ),
  /** With `events`, it waits until that many events of the plan have come. */
  event('plan.activated', { plan: id, events: z.int().min(0).nullish() }),
  event('event.retracted', { event: id }),
  ...deskSchemas,
] as const;

export type Event = z.output<(typeof eventSchemas)[number]>;
/** As a sender may write it: an id may be a whole number, and a cause plain text. */
export type EventInput = z.input<(typeof eventSchemas)[number]>;
export type EventType = Event['type'];
export type EventOf<Type extends EventType> = Extract<Event, { type: Type }>;

const PLAN_TYPES: ReadonlySet<EventType> = new Set([
  'station.set',
  'section.set',
  'unit-type.set',
  'unit.set',
  'trip.set',
  'duty.set',
  'crew-duty.set',
  'maintenance.set',
  'trip.stated',
  'trip.removed',
  'duty.removed',
  'unit.removed',
  'maintenance.removed',
  'plan.activated',
]);

/** Whether an event is part of the plan, as opposed to a report or a decision. */
export function isPlanEvent(event: Event): boolean {
  return PLAN_TYPES.has(event.type);
}

const DECISION_TYPES: ReadonlySet<EventType> = new Set([
  'duty.assigned',
  'duty.cut',
  'duties.swapped',
  'trip.retimed',
]);

/** Whether an event is a controller's change to the work, which applies each time that it arrives. */
export function isDecision(event: Event): boolean {
  return DECISION_TYPES.has(event.type);
}
