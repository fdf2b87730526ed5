export const seconds = (time) => Date.parse(time) / 1000;
export const dated = (date, id) => `${date} ${id}`;
export const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);

/** A call by what outlasts a new plan: its station, and how many visits came before. */
export const visitName = (station, earlier) => `${station}\n${earlier}`;
export const isVisit = (reference) => String(reference).includes('\n');

/** The index of a call after `after`, or -1. A reference is an index, a station or a visit. */
export function callIndex(trip, reference, after = -1) {
  return trip.calls.findIndex(
    ({ station, visit }, index) => index > after && [index, station, visit].includes(reference),
  );
}

/** The calls from `from` to `to`, or nothing if the trip has no such stretch. */
export function stretch(trip, { from, to }) {
  const first = callIndex(trip, from ?? 0);
  const last = callIndex(trip, to ?? trip.calls.length - 1, first);
  return first >= 0 && last > first ? { from: first, to: last } : undefined;
}
