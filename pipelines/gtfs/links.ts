import { DAY } from '../../domain/time.ts';
import { samePlace } from './stops.ts';
import type { Tables } from './tables.ts';
import { firstCall, lastCall, type Trip } from './trips.ts';
import { goesStraightOn } from './turns.ts';

const IN_SEAT = 4;
const REBOARD = 5;

/** One vehicle works `to` after `from`. */
export interface Link {
  readonly from: Trip;
  readonly to: Trip;
  readonly through: boolean;
  /** The call of `from` at which a portion leaves it, where that is before its end. */
  readonly leavesAt?: number;
  /** The call of `to` at which a portion joins it, where that is after its start. */
  readonly joinsAt?: number;
}

/** The engine's order of a rotation. */
export function inRunningOrder(a: Trip, b: Trip): number {
  const byTime = firstCall(a).departure - firstCall(b).departure || lastCall(a).arrival - lastCall(b).arrival;
  return byTime || Number(a.id > b.id) - Number(a.id < b.id);
}

/** The links of transfers.txt, and those of blocks where it says nothing else. `trips` are in running order. */
export async function readLinks(tables: Tables, trips: readonly Trip[]): Promise<Link[]> {
  const links = await readTransfers(tables, new Map(trips.map((trip) => [trip.id, trip])));
  const hasNext = new Set(links.filter((link) => link.leavesAt === undefined).map((link) => link.from));
  const hasPrevious = new Set(links.filter((link) => link.joinsAt === undefined).map((link) => link.to));
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const latestOfBlock = new Map<string, Trip>();
  for (const to of trips) {
    if (to.block === undefined) continue;
    const from = latestOfBlock.get(to.block);
    latestOfBlock.set(to.block, to);
    if (!from || hasNext.has(from) || hasPrevious.has(to)) continue;
    // Portions of one train may share a block, and then run side by side.
    if ((linked.has(from) || linked.has(to)) && lastCall(from).arrival > firstCall(to).departure) continue;
    links.push({ from, to, through: goesStraightOn(from, to) });
  }
  return links;
}

async function readTransfers(tables: Tables, trips: ReadonlyMap<string, Trip>): Promise<Link[]> {
  const links = new Map<string, Link>();
  const where = ['transfer_type', (type: string) => !/^[0-3]?$/.test(type)] as const;
  await tables.read('transfers.txt', { columns: ['transfer_type'], where, optional: true }, (row) => {
    if (![IN_SEAT, REBOARD].includes(row.count('transfer_type'))) return;
    const [from, to] = [trips.get(row.id('from_trip_id')), trips.get(row.id('to_trip_id'))];
    const link = from && to && from !== to && linkBetween(from, to, row.count('transfer_type') === IN_SEAT);
    if (link) links.set(`${link.from.id}\n${link.to.id}`, link);
  });
  return [...links.values()];
}

function linkBetween(from: Trip, to: Trip, through: boolean): Link | undefined {
  const [end, start] = [lastCall(from), firstCall(to)];
  if (end.arrival > start.departure) {
    const joinsAt = to.calls
      .slice(0, -1)
      .findIndex((call) => call.departure >= end.arrival && samePlace(call.station, end.station));
    if (joinsAt > 0) return { from, to, through, joinsAt };
    const leavesAt = from.calls.findLastIndex(
      (call) => call.arrival <= start.departure && samePlace(call.station, start.station),
    );
    if (leavesAt > 0) return { from, to, through, leavesAt };
  }
  // The specification reads a link back in time as one to the next service day.
  const nextDay = inRunningOrder(from, to) > 0 || end.arrival - start.departure > DAY / 2;
  return nextDay ? undefined : { from, to, through };
}
