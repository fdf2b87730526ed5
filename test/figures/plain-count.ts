const QUARTER = 900;
const seconds = (time: string) => Date.parse(time) / 1000;
const quarterOf = (time: number) => Math.floor(time / QUARTER) * QUARTER;

/**
 * Counts a day apart from the journal and the stages: from the events as they were sent, and the changes as they were
 * published. Each of `heard` is `{ time, events, changes }`.
 */
export function plainCount(heard, from: number, now: number) {
  const [trips, types, openedAt, defects] = [new Map(), new Map(), new Map(), new Map()];
  const [arrivals, changes] = [[], []];
  const arrived = new Set();
  for (const { time, events, changes: published } of heard) {
    for (const event of events) {
      if (event.type === 'trip.set') trips.set(event.trip, event);
      if (event.type === 'unit.set') types.set(event.unit, event.unitType ?? types.get(event.unit));
      if (event.type === 'defect.reported' && time >= from)
        defects.set(event.defect, { unitType: types.get(event.unit), effect: event.effect });
      if (event.type !== 'trip.arrived') continue;
      const { calls, line = null, empty } = trips.get(event.trip);
      const call =
        typeof event.call === 'number'
          ? calls[event.call]
          : calls.find((each) => each.station === event.call);
      if (empty || call.pass || arrived.has(call)) continue;
      arrived.add(call);
      const late = seconds(event.time) - seconds(call.arrival ?? call.departure);
      arrivals.push({ time, line, station: call.station, late });
    }
    for (const { change, reason, conflict } of published) {
      if (change === 'opened') openedAt.set(conflict.id, time);
      changes.push({ time, what: reason ?? change, lasted: time - openedAt.get(conflict.id) });
    }
  }

  const inPeriod = ({ time }) => time >= from;
  const punctuality = (some) => ({
    arrivals: some.length,
    under3: some.filter(({ late }) => late < 180).length,
    under5: some.filter(({ late }) => late < 300).length,
  });
  const changesTo = (what, within) => changes.filter((each) => within(each) && each.what === what);
  const counts = (within) => ({
    ...punctuality(arrivals.filter(within)),
    ...Object.fromEntries(
      ['opened', 'resolved', 'overtaken'].map((what) => [what, changesTo(what, within).length]),
    ),
  });
  const by = (items, field, count) =>
    Object.fromEntries(
      Array.from(
        Map.groupBy(items, (item) => item[field]),
        ([id, some]) => [id, { [field]: id, ...count(some) }],
      ),
    );
  const lasted = changesTo('resolved', inPeriod).map((change) => change.lasted);
  const edges = [0, 120, 300, 900, 1800, 3600, Infinity];
  return {
    total: counts(inPeriod),
    windows: Array.from({ length: 1 + (quarterOf(now) - from) / QUARTER }, (_, index) =>
      counts(({ time }) => quarterOf(time) === from + index * QUARTER),
    ),
    lines: by(arrivals.filter(inPeriod), 'line', punctuality),
    stations: by(arrivals.filter(inPeriod), 'station', punctuality),
    timeToResolve: {
      mean: lasted.length > 0 ? Math.round(lasted.reduce((sum, each) => sum + each) / lasted.length) : null,
      bands: edges.slice(0, -1).map((edge, index) => ({
        from: edge,
        resolved: lasted.filter((each) => edge <= each && each < edges[index + 1]).length,
      })),
    },
    unitTypes: by(defects.values(), 'unitType', (some) => ({
      defects: some.length,
      effects: Object.fromEntries(
        ['none', 'not-leading', 'out-of-service', 'immobile'].map((effect) => [
          effect,
          some.filter((each) => each.effect === effect).length,
        ]),
      ),
    })),
  };
}

/** The service's answer, in the same form. */
export function comparable({ total, windows, lines, stations, timeToResolve, unitTypes }) {
  const counts = ({ start, events, ...rest }) => rest;
  const by = (rows, field) => Object.fromEntries(rows.map((row) => [row[field], row]));
  return {
    total: counts(total),
    windows: windows.map(counts),
    lines: by(lines, 'line'),
    stations: by(stations, 'station'),
    timeToResolve,
    unitTypes: by(unitTypes, 'unitType'),
  };
}
