import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { toSeconds } from '../../domain/time.ts';
import { openStore } from '../../mapstore/open.ts';
import { BY_DAY } from '../../mapstore/tables.ts';
import { simulate } from '../../pipelines/simulator/simulate.ts';
import { Loop } from '../../src/loop/loop.ts';
import { reportByHand } from '../../src/report/by-hand.ts';
import { rowsOf } from '../mapstore/batches.ts';
import { scratchFolder } from '../scratch.ts';
import { configOf, csvIn, DAY, filesIn, NEXT } from './archived.ts';

function sums(items, keyOf, amountOf = (_) => 1) {
  const totals = {};
  for (const item of items) totals[keyOf(item)] = (totals[keyOf(item)] ?? 0) + Number(amountOf(item));
  return Object.fromEntries(Object.entries(totals).filter(([, total]) => total > 0));
}

test('a simulated day, counted from its input and its published changes, and reported twice', async () => {
  const simulation = simulate({ seed: 3, scale: 0.05 });
  const [plan, live] = [[...simulation.plan()], [...simulation.live()]];
  const [data, out] = [scratchFolder(), scratchFolder()];
  const url = `sqlite:${join(data, 'omloop.db')}`;
  const store = await openStore(url);
  const engine = new Engine({ clock: 'events', timeZone: simulation.timeZone });
  const clock = { wall: () => 0, lagging: () => false };
  const loop = new Loop(engine, store, await store.takeOver(), clock, { site: 'main', archives: true });
  onTestFinished(() => loop.stop().then(() => store.close()));
  const changes = [];
  loop.on('advance', (advance) => changes.push(...advance.changes.map(({ value }) => JSON.parse(value))));
  await loop.lead(loop.head);
  const inputs = [plan, ...live.map((event) => [event])];
  await Promise.all(inputs.map((events) => loop.submit({ origin: {}, events, receivedMilliseconds: 0 })));

  const config = await configOf({ data });
  await reportByHand(config, [DAY, NEXT], out);

  const csv = (name) => csvIn(join(out, 'default', `${DAY}_${NEXT}`), name);
  const byKind = [...csv('events').filter(({ facet }) => facet === 'kind'), ...csv('decisions')];
  expect(
    sums(
      byKind,
      (row) => row.name ?? row.kind,
      (row) => +row.applied + +row.superseded,
    ),
  ).toEqual(sums([...plan, ...live], ({ type }) => type));
  expect(csv('decisions').length).toBeGreaterThan(0);

  const all = (type) => [...plan, ...live].filter((event) => event.type === type);
  const trips = new Map(all('trip.set').map((trip) => [trip.trip, trip]));
  const arrivals = all('trip.arrived').flatMap(({ trip, call, time, at }) => {
    const { empty, calls } = trips.get(trip);
    const { station, arrival, departure, passes } = calls[call];
    return empty || passes ? [] : { station, late: toSeconds(time ?? at) - toSeconds(arrival ?? departure) };
  });
  const station = (each) => each.station;
  for (const [column, limit] of Object.entries({ arrivals: Infinity, under_3_min: 180, under_5_min: 300 })) {
    expect(sums(csv('punctuality'), station, (row) => row[column])).toEqual(
      sums(arrivals, station, ({ late }) => late < limit),
    );
  }
  expect(arrivals.filter(({ late }) => late >= 300).length).toBeGreaterThan(0);

  for (const status of ['opened', 'resolved', 'overtaken']) {
    const published = changes.filter(({ change, reason }) => (reason ?? change) === status);
    expect(published.length).toBeGreaterThan(0);
    expect(
      sums(
        csv('conflicts'),
        (row) => [row.kind, row.station, row.cause],
        (row) => row[status],
      ),
    ).toEqual(sums(published, ({ conflict }) => [conflict.kind, conflict.station, conflict.cause.kind]));
  }

  const types = new Map(all('unit.set').map(({ unit, unitType }) => [unit, unitType]));
  expect(all('defect.reported').length).toBeGreaterThan(0);
  expect(
    sums(
      csv('defects'),
      (row) => row.unit_type,
      (row) => row.reported,
    ),
  ).toEqual(sums(all('defect.reported'), ({ unit }) => types.get(unit)));

  for (const [name, table] of Object.entries(BY_DAY)) {
    const stored = (await rowsOf(url, table)).map((row) =>
      row.toSpliced(1, 1).map((cell) => `${cell ?? ''}`),
    );
    expect(stored).toEqual(csv(name).map((row) => Object.values(row)));
  }

  const everything = () => [
    filesIn(out),
    filesIn(join(data, 'omloop-archive')),
    statSync(join(data, 'omloop.db-wal')).mtimeMs,
  ];
  const before = everything();
  await reportByHand(config, [DAY, NEXT], out);
  expect(everything()).toEqual(before);
});
