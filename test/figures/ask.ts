import { expect } from 'vitest';
import { at, DATE } from '../service/shuttle.ts';

/** Asks until the figures have been worked out. */
export async function figuresOf({ request }, query = '') {
  for (;;) {
    const { status, body } = await request(`/api/figures?${query}`);
    if (status === 202) continue;
    expect(status, body.detail).toBe(200);
    return body;
  }
}

/** An actual that is heard of at once. */
export function arrived(trip: string, call: string, clock: string) {
  return { type: 'trip.arrived', at: at(clock), time: at(clock), trip, date: DATE, call };
}
