import type { Link } from './links.ts';
import type { Trip } from './trips.ts';
import { emptyRunCalls } from './turns.ts';

export interface Duty {
  readonly id: string;
  readonly block?: string;
  readonly legs: { trip: string; from?: number; to?: number }[];
}

export interface Circulation {
  readonly duties: Duty[];
  readonly emptyRuns: Trip[];
  /** For a trip that continues another, that other's id. */
  readonly continues: Map<Trip, string>;
}

/**
 * Threads duties through the trips, which are in running order, so that each link is in one duty.
 * Portions that join or split each have a duty, and these are coupled on the trip that they share.
 */
export function circulate(trips: readonly Trip[], links: readonly Link[]): Circulation {
  const { duties, emptyRuns, continues }: Circulation = { duties: [], emptyRuns: [], continues: new Map() };
  const freeTripId = freeIds(trips.map((trip) => trip.id));
  const blocks = trips.flatMap((trip) => trip.block ?? []);
  const freeDutyId = freeIds(blocks);
  const unusedBlocks = new Set(blocks);
  const aboard = new Map(trips.map((trip): [Trip, Duty[]] => [trip, []]));
  const onward = new Map(trips.map((trip): [Trip, Link[]] => [trip, []]));
  for (const link of links) onward.get(link.from)?.push(link);

  /** A duty is named after the block of `owner`, the trip for which it is needed. */
  function begin(owner: Trip, leg: Duty['legs'][number]): Duty {
    const { block } = owner;
    const id =
      block !== undefined && unusedBlocks.delete(block) ? block : freeDutyId(block ?? `trip:${owner.id}`);
    const duty = { id, block, legs: [leg] };
    duties.push(duty);
    return duty;
  }

  function follow(duty: Duty, { from, to, through, leavesAt, joinsAt }: Link): void {
    const calls = leavesAt === undefined && joinsAt === undefined ? emptyRunCalls(from, to) : undefined;
    if (calls) {
      const run = {
        id: freeTripId(`empty:${from.id}`),
        file: from.file,
        line: from.line,
        empty: true,
        calls,
      };
      emptyRuns.push(run);
      continues.set(run, from.id);
      duty.legs.push({ trip: run.id });
    } else if (through && joinsAt === undefined && !continues.has(to)) {
      continues.set(to, from.id);
    }
    duty.legs.push(joinsAt === undefined ? { trip: to.id } : { trip: to.id, from: joinsAt });
    aboard.get(to)?.push(duty);
  }

  const fedAtStart = new Set(links.filter((link) => link.joinsAt === undefined).map((link) => link.to));
  for (const trip of trips) {
    const free = aboard.get(trip) ?? [];
    if (!fedAtStart.has(trip)) free.unshift(begin(trip, { trip: trip.id }));
    const leaving = onward.get(trip) ?? [];
    // Each portion stays in its own block where it can, so those links choose first.
    const ownDuty = (link: Link): number => free.findIndex((duty) => duty.block === link.to.block);
    for (const link of leaving.toSorted((a, b) => Number(ownDuty(a) < 0) - Number(ownDuty(b) < 0))) {
      if (link.leavesAt !== undefined) follow(begin(link.to, { trip: trip.id, to: link.leavesAt }), link);
      else follow(free.splice(Math.max(0, ownDuty(link)), 1)[0] ?? begin(link.to, { trip: trip.id }), link);
    }
  }
  return { duties, emptyRuns, continues };
}

/** Hands out ids that the feed does not use: the wish itself, else `wish~2` and so on. */
function freeIds(used: readonly string[]): (wish: string) => string {
  const taken = new Set(used);
  return (wish) => {
    let id = wish;
    for (let copy = 2; taken.has(id); copy++) id = `${wish}~${copy}`;
    taken.add(id);
    return id;
  };
}
