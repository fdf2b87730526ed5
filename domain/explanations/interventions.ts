import { type Cause, sameCause } from '../conflict.ts';
import type { Gap } from '../derived/types.ts';
import { cancelledHops, causeOfChange, platformChange } from '../facts/alterations.ts';
import { departureFrom, plannedTimes } from '../facts/calls.ts';
import type { Decision, Duty } from '../facts/types.ts';
import type { Phrase } from '../language.ts';
import type { Railway } from '../railway.ts';
import type { Words } from '../rules/words.ts';
import type { Seconds } from '../time.ts';
import type { Evidence } from './step.ts';

/** The stretch of a rotation that bears on a conflict, by planned departures. */
export interface Span {
  readonly rotation: string;
  readonly from: Seconds;
  readonly to: Seconds;
}

/** A storm can be the cause of many interventions. Where none is near the conflict, this many stand for it. */
const MAX_FAR = 3;

const DEEDS: Partial<Record<string, Phrase>> = {
  'duty.assigned': { en: 'Unit changed', nl: 'Materieel gewisseld' },
  'duties.swapped': { en: 'Work swapped', nl: 'Omloop geruild' },
  'duty.cut': { en: 'Work given up', nl: 'Ritten vervallen' },
};
const OTHER_DEED: Phrase = { en: 'Work changed', nl: 'Omloop gewijzigd' };

/** The cancellations and decisions that changed what a rotation does in a span. */
export function interventionsIn(railway: Railway, say: Words, { rotation, from, to }: Span): Evidence[] {
  const duties = railway.facts.duties.values(railway.workings.hash('rotation').keys(rotation));
  const gaps = railway.rotations.get(rotation)?.gaps ?? [];
  return [
    ...gaps
      .filter(({ departure }) => from <= departure && departure <= to)
      .flatMap((gap) => cancellationsAt(railway, say, duties, gap)),
    ...decisionsOf(say, duties, ({ start, end }) => start <= to && from <= end),
  ];
}

/**
 * The latest interventions with a cause, for a conflict that lies far from them, as a full yard does. They are
 * sought in these rotations, then in all, and then on all trips.
 */
export function interventionsFor(
  railway: Railway,
  say: Words,
  cause: Cause,
  rotations: Iterable<string>,
): Evidence[] {
  if (cause.kind === 'plan') return [];
  const whole = (rotation: string) =>
    interventionsIn(railway, say, { rotation, from: -Infinity, to: Infinity });
  const searches = [
    () => [...rotations].flatMap(whole),
    () => [...railway.rotations.keys()].sort().flatMap(whole),
    () =>
      [...railway.facts.trips.keys()]
        .sort()
        .flatMap((key) => [...interventionsOn(railway, say, key), ...cancellationOf(railway, say, key)]),
  ];
  for (const search of searches) {
    const found = search().filter((each) => sameCause(each.cause, cause));
    if (found.length > 0) return found.sort((a, b) => a.at - b.at).slice(-MAX_FAR);
  }
  return [];
}

/** The decisions that took a trip's hop from the duties that were planned on it, and so left no piece. */
export function withdrawalsFrom({ facts }: Railway, say: Words, key: string, departure: Seconds): Evidence[] {
  const duties = facts.duties
    .values()
    .filter(({ planned }) => planned.legs.some((leg) => leg.tripKey === key));
  return decisionsOf(say, duties, ({ start, end }) => start <= departure && departure <= end);
}

/** A trip's retiming, and its changes of platform at a station. */
export function interventionsOn({ facts }: Railway, say: Words, key: string, station?: string): Evidence[] {
  const trip = facts.trips.get(key);
  if (!trip) return [];
  const found: Evidence[] = [];
  const train = say.train(trip);
  const retiming = trip.retimings?.at(-1);
  if (retiming) {
    const { at, by, cause, times } = retiming;
    const before = trip.retimings?.at(-2)?.times ?? trip.times;
    const moved = trip.stations.findIndex(
      (_, call) => times[departureFrom(call)] !== before[departureFrom(call)],
    );
    const call = Math.max(moved, 0);
    const [where, when] = [say.station(trip.stations[call]), say.time(times[departureFrom(call)])];
    const text = signed(by, {
      en: `${train} is retimed to leave ${where} at ${when}`,
      nl: `Trein ${train} is verlegd en vertrekt om ${when} uit ${where}`,
    });
    found.push({ ...decided(cause), at, source: by, trip: key, text });
  }
  trip.stations.forEach((each, call) => {
    const change = each === station ? platformChange(facts, key, call) : undefined;
    if (!change) return;
    const { at, source, platform } = change;
    const cause = causeOfChange(change, trip);
    const text = {
      en: `${train} is moved to platform ${platform} at ${say.station(each)}.`,
      nl: `Spoorwijziging: trein ${train} gaat in ${say.station(each)} naar spoor ${platform}.`,
    };
    found.push({ ...decided(cause), at, source, trip: key, text });
  });
  return found;
}

function cancellationsAt(railway: Railway, say: Words, duties: readonly Duty[], gap: Gap): Evidence[] {
  const legs = duties.flatMap((duty) => duty.legs).filter(({ unit = gap.rotation }) => unit === gap.rotation);
  return legs.flatMap(({ tripKey }) =>
    cancellationOf(railway, say, tripKey, (departure) => departure === gap.departure).map((each) => ({
      ...each,
      cause: gap.cause,
    })),
  );
}

/** From the first cancelled hop whose planned departure passes a test. */
function cancellationOf(
  { facts }: Railway,
  say: Words,
  tripKey: string,
  starts: (departure: Seconds) => boolean = () => true,
): Evidence[] {
  const trip = facts.trips.get(tripKey);
  if (!trip) return [];
  const hops = cancelledHops(trip, facts.alterations.get(tripKey));
  const first = hops.findIndex((fact, hop) => fact && starts(plannedTimes(trip)[departureFrom(hop)]));
  const cancellation = hops[first];
  if (!cancellation) return [];
  let last = first;
  while (hops[last] === cancellation) last++;
  const [from, to] = [first, last].map((call) => say.station(trip.stations[call]));
  const is = { kind: 'cancellation', id: trip.trip };
  const text = {
    en: `${say.train(trip)} is cancelled from ${from} to ${to}.`,
    nl: `Trein ${say.train(trip)} is opgeheven tussen ${from} en ${to}.`,
  };
  return [
    {
      at: cancellation.at,
      source: cancellation.source,
      trip: tripKey,
      cause: cancellation.cause ?? is,
      is,
      text,
    },
  ];
}

function decisionsOf(
  say: Words,
  duties: readonly Duty[],
  bears: (decision: Decision) => boolean,
): Evidence[] {
  // A swap is on both of its duties, as two copies once they have been stored.
  const alike = new Map<string, { decision: Decision; names: string[] }>();
  for (const { duty, decisions } of duties) {
    for (const decision of decisions.filter(bears)) {
      const key = JSON.stringify(decision);
      alike.set(key, { decision, names: [...(alike.get(key)?.names ?? []), duty] });
    }
  }
  return [...alike.values()].map(({ decision: { at, by, type, start, units, cause }, names }) => {
    const { en, nl } = DEEDS[type] ?? OTHER_DEED;
    const [many, list] = [names.length > 1, say.list(names.sort())];
    const when = say.time(Number.isFinite(start) ? start : at);
    const which = units.length > 0 ? ` (${say.list(units)})` : '';
    const text = signed(by, {
      en: `${en} on ${many ? 'duties' : 'duty'} ${list} from ${when}${which}`,
      nl: `${nl} in ${many ? 'de diensten' : 'dienst'} ${list} vanaf ${when}${which}`,
    });
    return { ...decided(cause), at, source: by, text };
  });
}

/** A decision is its own cause, unless it named another. */
function decided(cause: Cause): Pick<Evidence, 'cause' | 'is'> {
  return { cause, is: cause.kind === 'decision' ? cause : undefined };
}

function signed(by: string | undefined, { en, nl }: Phrase): Phrase {
  return by ? { en: `${en}, by ${by}.`, nl: `${nl}, door ${by}.` } : { en: `${en}.`, nl: `${nl}.` };
}
