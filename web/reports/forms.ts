import type { DeskCrewDuty, DeskTrip } from '../../domain/desk/types.ts';
import { stationName } from '../incidents/titles.ts';
import { progressOf } from '../pictures/forecast.ts';
import { whereabouts } from '../pictures/whereabouts.ts';
import { newId } from '../state/ids.ts';
import type { ReportKind } from './entries.ts';
import { distanceTo, keyOf, plain, runsOf, trainSuggestions } from './lookups.ts';
import type { Reader } from './reader.ts';

export interface Report {
  readonly label: string;
  readonly events: readonly object[];
}

/** Asks the reader for each of its fields. What it gives counts only where none has a problem. */
type Form = (read: Reader) => Report | undefined;

const onTrip = ({ trip, date }: DeskTrip): object => ({ trip, date });

/** An event names the cab in front. Any other name than the faulty one's says that that one is behind. */
function otherCab(cab: string): string {
  return ['AB', 'BA', '12', '21'].find(([own]) => own === cab.toUpperCase())?.[1] ?? `not ${cab}`;
}

/** Which way a cab faces on the unit's present train or, while it stands, its next. */
function orientation(read: Reader, unit: string | undefined, cab: string | undefined): object[] {
  const { live, words } = read;
  const facing = read.choice('facing', words.facings);
  if (facing === 'unknown' || !unit) return [];
  const { running, next } = whereabouts(live, unit, live.now);
  const work = running ?? next;
  if (!cab) read.fault('cab', words.missing);
  if (!work) read.fault('facing', words.noTrainToFace);
  if (!cab || !work) return [];
  const { trip, piece } = work;
  const call = (running && progressOf(trip, live.now)?.call) ?? piece.from;
  read.hint('facing', words.facingOn(trip.number, stationName(live, trip.stations[call])));
  return [
    { type: 'unit.oriented', unit, cab: facing === 'leads' ? cab : otherCab(cab), ...onTrip(trip), call },
  ];
}

const defect: Form = (read) => {
  const unit = read.unit();
  const effect = read.choice('effect', read.words.effects);
  const cab = effect === 'not-leading' ? read.text('cab') : undefined;
  const oriented = effect === 'not-leading' ? orientation(read, unit, cab) : [];
  const text = read.text('text');
  if (!unit) return undefined;
  return {
    label: read.words.defectOf(unit),
    events: [
      { type: 'defect.reported', defect: `${unit}-${newId(3)}`, unit, effect, cab, text },
      ...oriented,
    ],
  };
};

const blockage: Form = (read) => {
  const { words, live } = read;
  const from = read.station('station', true);
  const to = read.station('to', false);
  const platforms = live.stations.get(from ?? '')?.platforms ?? [];
  const typed = read.text('platform', { suggestions: platforms.map((value) => ({ value })) });
  const platform = typed && (platforms.find((known) => plain(known) === plain(typed)) ?? typed);
  const oneWay = read.choice('direction', words.directions) === 'one';
  const period = read.period();
  const text = read.text('text');
  if (to && to === from) read.fault('to', words.sameStation);
  if (to && platform) read.fault('platform', words.platformOfLine);
  if (platform && platforms.length > 0 && !platforms.includes(platform))
    read.fault('platform', words.noPlatform(platforms.join(', ')));
  if (oneWay && !read.typed('to')) read.fault('direction', words.oneWayOfStation);
  if (!from) return undefined;
  const ends = to ? [from, to] : [from];
  const id = [...ends, newId(3)].join('-');
  return {
    label: words.blockageOf(ends.map((end) => stationName(live, end)).join(' – ')),
    events: [{ type: 'blockage.set', blockage: id, from, to, platform, oneWay, ...period, text }],
  };
};

const delay: Form = (read) => {
  const trip = read.train();
  const typed = read.text('minutes', { required: true }) ?? '';
  const [, digits] = /^\+?\s*(-?\d+(?:[.,]\d+)?)\s*(?:m|min|')?$/i.exec(typed) ?? [];
  const minutes = digits ? Number(digits.replace(',', '.')) : read.fault('minutes', read.words.noMinutes);
  const station = read.station('call', false, trip);
  if (!trip || minutes === undefined) return undefined;
  const { stations, lastActual } = trip;
  const reached = Math.min(Math.floor((lastActual + 1) / 2), stations.length - 1);
  const call = station ? stations.indexOf(station, reached) : reached;
  if (call < 0) return read.fault('call', read.words.hasLeft);
  const delay = Math.round(minutes * 60);
  // Its arrival there is a fact, so only its departure can still be late.
  const departureDelay = lastActual === 2 * call ? delay : undefined;
  return {
    label: read.words.delayOf(trip.number, minutes),
    events: [{ type: 'trip.delayed', ...onTrip(trip), call, delay, departureDelay }],
  };
};

const cancellation: Form = (read) => {
  const trip = read.train();
  const first = read.station('first', false, trip);
  const last = read.station('last', false, trip);
  if (!trip) return undefined;
  const { stations, number } = trip;
  const from = first ? stations.indexOf(first) : 0;
  const to = last ? stations.indexOf(last, from + 1) : stations.length - 1;
  if (from === stations.length - 1) return read.fault('first', read.words.endsThere);
  if (to < 0) return read.fault('last', read.words.noLaterCall(read.typed('last')));
  const part = [from, to].map((call) => stationName(read.live, stations[call])).join(' – ');
  return {
    label: read.words.cancellationOf(first || last ? `${number}, ${part}` : number),
    events: [{ type: 'trip.cancelled', ...onTrip(trip), from, to }],
  };
};

/** The crew duty that was named, or that drives the train that was. Without one, the train stands in for it. */
function absentee(read: Reader): { crewDuty: string; date: string; legs?: object[] } | undefined {
  const { live, words } = read;
  const duties = [...live.crewDuties.values()];
  const suggestions = [
    ...duties.map(({ crewDuty }) => ({ value: crewDuty, label: words.crewDuty(crewDuty) })),
    ...trainSuggestions(live, read.typed('driver')),
  ];
  const text = read.text('driver', { required: true, suggestions });
  if (!text) return undefined;
  const distance = ({ trips }: DeskCrewDuty): number =>
    Math.min(...trips.flatMap((key) => live.trips.get(key) ?? []).map((trip) => distanceTo(trip, live.now)));
  const [named] = duties
    .filter(({ crewDuty }) => plain(crewDuty) === plain(text))
    .sort((a, b) => distance(a) - distance(b));
  const trip = named ? undefined : read.run('driver', runsOf(live, text));
  const crews = trip ? duties.filter(({ trips }) => trips.includes(keyOf(trip))) : [];
  if (crews.length > 1)
    return read.fault('driver', words.several(crews.map(({ crewDuty }) => crewDuty).join(', ')));
  const duty = named ?? crews[0];
  if (duty) {
    read.hint('driver', `${words.crewDuty(duty.crewDuty)}, ${duty.date}`);
    return { crewDuty: duty.crewDuty, date: duty.date };
  }
  if (!trip) return read.fault('driver', words.noDriver(text));
  return { crewDuty: trip.number, date: trip.date, legs: [{ trip: trip.trip }] };
}

const driver: Form = (read) => {
  const duty = absentee(read);
  const period = read.period();
  if (!duty) return undefined;
  return {
    label: read.words.driverOf(duty.crewDuty),
    events: [{ type: 'crew.unavailable', ...duty, ...period }],
  };
};

const event: Form = (read) => {
  const text = read.text('json', { required: true });
  if (!text) return undefined;
  try {
    const events = [JSON.parse(text)].flat();
    if (events.length === 0 || events.some((each) => each?.constructor !== Object))
      return read.fault('json', read.words.noEvents);
    const types = new Set(events.map(({ type }) => type));
    return { label: [...types].join(', ') || read.words.kinds.event, events };
  } catch (error) {
    return read.fault('json', read.words.noJson((error as Error).message));
  }
};

export const FORMS: Readonly<Record<ReportKind, Form>> = {
  defect,
  blockage,
  delay,
  cancellation,
  driver,
  event,
};
