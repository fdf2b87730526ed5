import * as fc from 'fast-check';
import { expect } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { cancelledHops, platformChange } from '../../domain/facts/alterations.ts';
import { toIso } from '../../domain/time.ts';
import { readInfoPlus } from '../../pipelines/infoplus/messages.ts';
import { restarted } from '../domain/restarted.ts';

export const DATE = '2027-01-04';
export const at = (clock) => `${DATE}T${clock}:00Z`;

const tag = (name, content, attributes = '') =>
  content === undefined ? '' : `<${name}${attributes}>${[content].flat(9).join('')}</${name}>`;
const both = (name, planned, current = planned) =>
  tag(name, planned, ' InfoStatus="Gepland"') + tag(name, current, ' InfoStatus="Actueel"');
const code = (station) => station && tag('StationCode', station);
const changes = (codes = []) => codes.map((change) => tag('Wijziging', tag('WijzigingType', change)));
const times = (name, written) => (written ? both(name, ...written.split('>').map(at)) : '');
const message = (product, stamp, content) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n${tag('PutReisInformatieBoodschapIn', tag(`ReisInformatieProduct${product}`, content, ` TimeStamp="${at(stamp)}"`))}\n`;

/** Each unit as `NUMBER` or `NUMBER>DESTINATION`, front first. */
const parts = (name, prefix, units = []) =>
  units.map((written, index) => {
    const [number, to] = written.split('>');
    return tag(name, [
      tag(`${prefix}Soort`, 'ICM'),
      tag(`${prefix}Aanduiding`, 3),
      tag('MaterieelNummer', `000000-0${number.replace('!', '')}-0`),
      tag('MaterieelDeelVolgordeVertrek', index + 1),
      both('MaterieelDeelEindBestemming', code(to)),
      tag('AchterBlijvenMaterieelDeel', number.endsWith('!') ? 'J' : 'N'),
    ]);
  });

/** Times are `08:00`, or `08:00>08:05` when late. */
export const stop = (station, arrival, departure, units?, codes?) =>
  tag('LogischeRitDeelStation', [
    tag('Station', code(station)),
    times('AankomstTijd', arrival),
    times('VertrekTijd', departure),
    parts('MaterieelDeel', 'MaterieelDeel', units),
    changes(codes),
  ]);

export const part = (number, ...stops) =>
  tag('LogischeRitDeel', [tag('LogischeRitDeelNummer', number), stops]);

export const rit = (number, stamp, ...runs) =>
  message(
    'RitInfo',
    stamp,
    tag('RitInfo', [
      tag('TreinNummer', number),
      tag('TreinDatum', DATE),
      runs.map((run) => tag('LogischeRit', run)),
    ]),
  );

export const dvs = (
  number,
  stamp,
  station,
  time,
  { towards = 'ZL', units = [], status = 0, codes = [] } = {},
) =>
  message(
    'DVS',
    stamp,
    tag('DynamischeVertrekStaat', [
      tag('RitDatum', DATE),
      tag('RitStation', code(station)),
      tag('Trein', [
        tag('TreinNummer', number),
        tag('TreinStatus', status),
        times('VertrekTijd', time),
        tag('TreinVleugel', [
          both('StopStations', tag('Station', code(towards))),
          parts('MaterieelDeelDVS', 'Materieel', units),
        ]),
        changes(codes),
      ]),
    ]),
  );

export const positions = (...fixes) =>
  tag(
    'ArrayOfTreinLocation',
    tag(
      'TreinLocation',
      fixes.map(([unit, time, lat, lon]) =>
        tag('TreinMaterieelDelen', [
          tag('MaterieelDeelNummer', unit),
          tag('GeneratieTijd', at('08:10')),
          tag('GpsDatumTijd', time),
          tag('Latitude', lat),
          tag('Longitude', lon),
        ]),
      ),
    ),
  );

export function engineWith(messages, plan = []) {
  const engine = new Engine({ clock: 'events' });
  engine.apply(plan);
  for (const text of messages) engine.apply(readInfoPlus(text));
  return engine;
}

/** A trip's calls, units, cancelled hops and changed platforms, in short. */
export function outline({ railway: { facts } }, key) {
  const trip = facts.trips.get(key);
  const { stations } = trip;
  const { reports, actuals } = facts.progress.get(key);
  const timed = ({ moment, delay }) =>
    `${stations[moment >> 1]} ${moment % 2 ? 'dep' : 'arr'} ${toIso(trip.times[moment] + delay).slice(11, 19)}`;
  return {
    stations: stations.join(' '),
    departs: toIso(trip.times[1]).slice(11, 16),
    platform: platformChange(facts, key, 0)?.platform ?? trip.platforms?.[0],
    units: facts.duties
      .values([...facts.duties.hash('tripKey').keys(key)].sort())
      .map(({ planned, legs: [leg] }) =>
        [
          planned.unit ?? '?',
          planned.unitType,
          `${stations[leg.from]}-${stations.at(leg.to ?? -1)}`,
          leg.position,
        ]
          .filter((word) => word !== undefined)
          .join(' '),
      ),
    cancelled: cancelledHops(trip, facts.alterations.get(key)).flatMap((is, hop) =>
      is ? stations[hop] : [],
    ),
    late: reports.filter(({ delay }) => delay !== 0).map(timed),
    happened: actuals.map(timed),
  };
}

function stateOf({ railway: { facts } }) {
  return ['statements', 'trips', 'duties', 'progress', 'alterations', 'unitTypes', 'positions'].map((name) =>
    [...facts[name].keys()]
      .sort()
      .map((key) =>
        JSON.parse(
          JSON.stringify({ key, ...facts[name].get(key), version: 0 }),
          (_, value) => value ?? undefined,
        ),
      ),
  );
}

/** Shuffles the messages, repeats one and restarts halfway. Gives the engine of their own order. */
export function inAnyOrder(messages, plan = []) {
  const expected = engineWith(messages, plan);
  const read = messages.map(readInfoPlus);
  fc.assert(
    fc.property(fc.shuffledSubarray(read, { minLength: read.length }), (order) => {
      let engine = engineWith([], plan);
      for (const [index, events] of [...order, order[0]].entries()) {
        if (index === order.length >> 1) engine = restarted(engine).engine;
        engine.apply(events);
        expect(engine.report()).toEqual(restarted(engine, { except: 'conflicts' }).engine.report());
      }
      expect(stateOf(engine)).toEqual(stateOf(expected));
      expect(engine.input).toMatchObject({ rejected: 0, waiting: 0 });
    }),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
  return expected;
}
