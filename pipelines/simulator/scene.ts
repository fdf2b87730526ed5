import { MINUTE } from '../../domain/time.ts';
import type { Duty, Hop } from './day.ts';
import type { DriverDesk } from './driver-desk.ts';
import type { Random } from './random.ts';
import type { Traffic } from './traffic.ts';

export interface Scene extends Pick<Traffic, 'agenda' | 'day' | 'railway'> {
  readonly traffic: Traffic;
  readonly drivers: DriverDesk;
  readonly random: Random;
  /** The duties that no delay or incident has touched, in a random order. An incident takes its own out. */
  readonly calm: Set<Duty>;
  /** For whatever the incident has to name. */
  readonly id: string;
}

/** Something goes wrong, if it can now. It gives what the controller does about it some minutes later. */
export type Incident = (scene: Scene) => (() => void) | undefined;

/** Longer than the controller takes. */
const NOTICE = 15 * MINUTE;
const HORIZON = 60 * MINUTE;

/** Takes a calm duty that is soon to run a hop that suits. */
export function takeHop(
  { calm, agenda: { now } }: Scene,
  suits: (hop: Hop, duty: Duty) => boolean,
): { duty: Duty; hop: Hop } | undefined {
  for (const duty of calm) {
    const hop = duty.hops.find(
      (each) => each.departure > now + NOTICE && each.departure < now + HORIZON && suits(each, duty),
    );
    if (!hop) continue;
    for (const each of hop.duties) calm.delete(each);
    return { duty, hop };
  }
}

export function startsTrain({ call, trip }: Hop): boolean {
  return call === 0 && !trip.continues;
}
