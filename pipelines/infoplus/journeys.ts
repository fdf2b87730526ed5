import { MAX_CALLS } from '../../domain/events/schemas.ts';
import type { StatedCall, StatedMoment, StatedUnit, Statement } from '../../domain/events/statements.ts';
import { Refusal } from '../../domain/refusal.ts';
import { CHANGE, changesOf, momentOf, stationCode, unitNumber, unitType, wholeNumber } from './values.ts';
import type { Element } from './xml.ts';

/**
 * RIT: a whole journey. Its longest logical run is the trip. Another run adds its units where the two go
 * together, and is a trip of its own where it goes alone. A part under another number is part of that train.
 */
export function readJourney(journey: Element): Statement[] {
  const number = journey.requireText('TreinNummer');
  const date = journey.requireText('TreinDatum');
  const logicalRuns = journey.all('LogischeRit');
  if (logicalRuns.length === 0) journey.lacks('LogischeRit');
  const stations = logicalRuns
    .flatMap((run) => run.all('LogischeRitDeel'))
    .flatMap((part) => part.all('LogischeRitDeelStation'));
  if (stations.length > MAX_CALLS) throw new Refusal(`a journey may list ${MAX_CALLS} stations at most`);

  const runs = logicalRuns.flatMap((run) => callsByNumber(run, number));
  const statements: Statement[] = [];
  for (const [trip, calls] of runs.sort((a, b) => b[1].length - a[1].length)) {
    const trunk = statements.find((statement) => statement.trip === trip);
    if (!trunk) statements.push({ trip, date, whole: trip === number, calls });
    for (const branch of trunk ? branchesOff(trunk.calls, calls) : []) {
      const ends = `${branch[0].station}-${branch[branch.length - 1].station}`;
      statements.push({ trip: `${trip}-${ends}`, date, number: trip, whole: true, calls: branch });
    }
  }
  return statements.length > 0 ? statements : journey.lacks('LogischeRitDeelStation with a time');
}

function callsByNumber(run: Element, number: string): [trip: string, calls: StatedCall[]][] {
  const trips = new Map<string, StatedCall[]>();
  for (const part of run.all('LogischeRitDeel')) {
    const trip = part.text('LogischeRitDeelNummer') ?? number;
    const cancelled = [...changesOf(run), ...changesOf(part)].includes(CHANGE.trainCancelled);
    const calls = trips.get(trip) ?? [];
    for (const stop of part.all('LogischeRitDeelStation')) {
      const call = callOf(stop, cancelled);
      if (!call.arrival && !call.departure) continue;
      const joint = calls.at(-1)?.station === call.station ? calls.pop() : undefined;
      calls.push({ ...call, arrival: joint?.arrival ?? call.arrival });
    }
    if (calls.length > 0) trips.set(trip, calls);
  }
  return [...trips];
}

function callOf(stop: Element, trainCancelled: boolean): StatedCall {
  const station = stationCode(stop.require('Station'));
  const changes = changesOf(stop);
  const dropped = stop.text('Stopt', 'gepland') === 'J' && stop.text('Stopt', 'actueel') === 'N';
  const side = (name: 'Aankomst' | 'Vertrek', cancellation: string): StatedMoment | undefined => {
    if (!stop.text(`${name}Tijd`)) return undefined;
    const cancelled = trainCancelled || dropped || changes.includes(cancellation);
    return { ...momentOf(stop, name), cancelled: cancelled || undefined };
  };
  const units = stop
    .all('MaterieelDeel')
    .filter((part) => part.text('AchterBlijvenMaterieelDeel') !== 'J')
    .map(
      (part): StatedUnit => ({
        unit: unitNumber(part.text('MaterieelNummer')),
        unitType: unitType(part.text('MaterieelDeelSoort'), part.text('MaterieelDeelAanduiding')),
        position: wholeNumber(part, 'MaterieelDeelVolgordeVertrek'),
        to: stationCode(part.all('MaterieelDeelEindBestemming', 'actueel')[0]),
      }),
    );
  const departure = side('Vertrek', CHANGE.departureCancelled);
  return {
    station,
    arrival: side('Aankomst', CHANGE.arrivalCancelled),
    departure,
    units: departure && !departure.cancelled ? units.filter(({ to }) => to !== station) : undefined,
  };
}

/** Adds a wing's units to the hops that it shares with the trunk, and gives the stretches that it runs alone. */
function branchesOff(trunk: StatedCall[], wing: readonly StatedCall[]): StatedCall[][] {
  const branches: StatedCall[][] = [];
  for (const [index, call] of wing.slice(0, -1).entries()) {
    const next = wing[index + 1];
    const shared = trunk.find(
      ({ station }, at) => station === call.station && trunk[at + 1]?.station === next.station,
    );
    if (shared) {
      const listed = shared.units ?? [];
      const isListed = ({ unit, position, to }: StatedUnit): boolean =>
        listed.some(
          (other) => other.unit === unit && (unit || (other.position === position && other.to === to)),
        );
      shared.units = [...listed, ...(call.units ?? []).filter((unit) => !isListed(unit))];
    } else if (branches.at(-1)?.at(-1) === call) branches[branches.length - 1].push(next);
    else branches.push([call, next]);
  }
  return branches;
}
