/** Each column, with its other names in English and Dutch. */
const SYNONYMS = {
  unit: 'units, unit number, vehicle, vehicle number, set, trainset, fleet number, treinstel, treinstelnummer, stel, stelnummer, materieelnummer, eenheid, voertuig',
  unitType: 'type, class, vehicle type, stock type, materieeltype, materieelsoort, treinsteltype, soort',
  family: 'familie, coupling family, materieelfamilie',
  carriages: 'cars, coaches, bakken, aantal bakken, rijtuigen',
  length: 'lengte, platform length, perronlengte, spoorlengte',
  seats: 'seating, zitplaatsen, stoelen',
  equipment: 'uitrusting, beveiliging',
  kmToService: 'km to maintenance, km left, kilometres to service, km tot onderhoud',
  station:
    'station code, stop, location, depot, workshop, halte, locatie, standplaats, werkplaats, stationscode, dienstregelpunt',
  name: 'station name, stop name, naam, stationsnaam',
  lat: 'latitude, breedtegraad',
  lon: 'longitude, lng, long, lengtegraad',
  minTurnaround:
    'turnaround, minimum turnaround, turnaround time, turn time, keertijd, min keertijd, minimale keertijd',
  coupling: 'can couple, koppelen, combineren',
  couplingTime: 'koppeltijd, combineertijd',
  stablingLength: 'stabling, opstellengte, opstelcapaciteit',
  platform: 'platforms, track, spoor, sporen, perron, perrons',
  from: 'from station, origin, van',
  to: 'to station, destination, naar, tot',
  km: 'distance, kilometres, kilometers, afstand',
  singleTrack: 'enkelspoor, enkelsporig',
  requires: 'required, vereist',
  trip: 'trips, train, trains, rit, ritten, trein, treinen',
  number: 'train number, trip number, headcode, nummer, treinnummer, ritnummer',
  date: 'day, service date, datum, dag, verkeersdag',
  line: 'route, lijn, serie, treinserie',
  empty: 'empty run, leeg, ledig, leeg materieel',
  seatsNeeded: 'demand, benodigde zitplaatsen, zitplaatsen nodig',
  continues: 'vervolg van',
  arrival: 'arrives, arr, arrival time, aankomst, aankomsttijd',
  departure: 'departs, dep, departure time, vertrek, vertrektijd',
  pass: 'passes, doorkomst',
  reverses: 'kopmaken, keert',
  duty: 'block, blok, diagram, dienst, dienstnummer, omloop, omloopnummer, materieeldienst',
  position: 'positie',
  travels: 'reist',
  maintenance: 'appointment, work order, onderhoud, afspraak, werkorder',
  start: 'starts, start time, begin, begintijd, aanvang',
  end: 'ends, end time, until, eind, einde, eindtijd',
};

export type Column = keyof typeof SYNONYMS;

interface Layout {
  /** One of each group must be there. */
  readonly needs: readonly (readonly Column[])[];
  readonly may: readonly Column[];
  /** Columns that mean another one in this kind of sheet. */
  readonly reads?: Partial<Record<Column, Column>>;
}

export const TYPE_COLUMNS = ['family', 'carriages', 'length', 'seats', 'equipment'] as const;
const OF_TRIP = ['number', 'date', 'line', 'empty', 'seatsNeeded', 'continues'] as const;

/** Where the columns fit two kinds equally well, it is the first. */
export const KINDS = {
  'unit types': { needs: [['unitType']], may: TYPE_COLUMNS },
  units: {
    needs: [['unit']],
    may: ['unitType', 'station', 'kmToService', ...TYPE_COLUMNS],
    reads: { number: 'unit' },
  },
  stations: {
    needs: [['station']],
    may: [
      'name',
      'lat',
      'lon',
      'minTurnaround',
      'coupling',
      'couplingTime',
      'stablingLength',
      'platform',
      'length',
    ],
  },
  sections: { needs: [['from'], ['to']], may: ['km', 'singleTrack', 'requires'], reads: { length: 'km' } },
  timetable: {
    needs: [['trip', 'number'], ['station'], ['arrival', 'departure']],
    may: [...OF_TRIP, 'platform', 'pass', 'reverses'],
  },
  trips: { needs: [['trip', 'number'], ['from'], ['to'], ['departure'], ['arrival']], may: OF_TRIP },
  duties: {
    needs: [['duty']],
    may: ['date', 'unit', 'unitType', 'trip', 'number', 'from', 'to', 'position', 'travels'],
  },
  'duties with times': {
    needs: [['duty'], ['trip', 'number'], ['from'], ['to'], ['departure'], ['arrival']],
    may: [...OF_TRIP, 'unit', 'unitType', 'position', 'travels'],
  },
  appointments: {
    needs: [['unit'], ['station'], ['start'], ['end']],
    may: ['maintenance', 'date'],
    reads: { from: 'start', to: 'end' },
  },
} as const satisfies Record<string, Layout>;

export type Kind = keyof typeof KINDS;

const squeeze = (name: string): string =>
  name
    .toLowerCase()
    .normalize('NFD')
    .replace(/[^a-z0-9]/g, '');

const NAMES = new Map(
  Object.entries(SYNONYMS).flatMap(([column, others]) =>
    [column, ...others.split(', ')].map((name) => [squeeze(name), column as Column] as const),
  ),
);

export interface Heading {
  readonly written: string;
  readonly column?: Column;
  /** As in `Length (m)`. */
  readonly measure?: string;
}

const MEASURED =
  /^(.+?)(?:\s*[([]\s*(?:in )?(.*?)\s*[)\]]|(?:[ _]in)?[ _](m|km|ft|meters?|metres|s|sec|seconds|seconden|min|minutes|minuten))$/i;

export function readHeading(written: string): Heading {
  if (written.length > 100) return { written };
  const find = (name: string): Column | undefined =>
    NAMES.get(squeeze(name)) ?? NAMES.get(squeeze(name).replace(/(id|nr|no)$/, ''));
  const [, name, bracketed, bare] = MEASURED.exec(written) ?? [];
  if (name && find(name)) return { written, column: find(name), measure: bracketed ?? bare };
  return { written, column: find(written) };
}

export function columnsOf(kind: Kind): Column[] {
  const { needs, may }: Layout = KINDS[kind];
  return [...new Set([...needs.flat(), ...may])];
}

/** The headings as one kind of sheet reads them. */
export function headingsFor(kind: Kind, headings: readonly Heading[]): Heading[] {
  const { reads }: Layout = KINDS[kind];
  const own = columnsOf(kind);
  return headings.map((heading) => {
    const meant = heading.column && reads?.[heading.column];
    const column = meant && !headings.some((other) => other.column === meant) ? meant : heading.column;
    return { ...heading, column: column && own.includes(column) ? column : undefined };
  });
}

export interface Fit {
  readonly kind: Kind;
  readonly matched: number;
  readonly missing: readonly string[];
}

/** The kind that explains most of the headings. */
export function bestFit(headings: readonly Heading[]): Fit {
  const fits = (Object.keys(KINDS) as Kind[]).map((kind): Fit => {
    const found = new Set(headingsFor(kind, headings).flatMap(({ column }) => column ?? []));
    const { needs }: Layout = KINDS[kind];
    const missing = needs.filter((group) => !group.some((column) => found.has(column)));
    return { kind, matched: found.size, missing: missing.map((group) => group.join(' or ')) };
  });
  const worth = ({ matched, missing }: Fit): number => matched - missing.length / 2;
  return fits.sort((a, b) => worth(b) - worth(a) || a.missing.length - b.missing.length)[0];
}

/** The column of which a heading looks like a misspelling. */
export function resembles(written: string, among: readonly Column[]): Column | undefined {
  const name = squeeze(written.slice(0, 100).replace(/[([].*/, ''));
  for (const [known, column] of NAMES) {
    if (among.includes(column) && known.length > 3 && isNear(name, known, known.length > 7 ? 2 : 1))
      return column;
  }
  return undefined;
}

/** Whether so many dropped, added, changed or swapped letters make one of the other. */
function isNear(a: string, b: string, slips: number): boolean {
  if (a === b) return true;
  if (slips === 0) return false;
  if (a[0] === b[0]) return isNear(a.slice(1), b.slice(1), slips);
  const mended = [
    a.slice(1),
    (b[0] ?? '') + a,
    (b[0] ?? '') + a.slice(1),
    (a[1] ?? '') + (a[0] ?? '') + a.slice(2),
  ];
  return mended.some((each) => isNear(each, b, slips - 1));
}
