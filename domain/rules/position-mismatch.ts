import { forecastArrival, forecastDeparture } from '../derived/forecast.ts';
import { destinationOf, originOf } from '../derived/rotations.ts';
import { BY_REPORTS, fitsRotation } from '../derived/whereabouts.ts';
import { lacksUnit, naming } from './lacks.ts';
import { NOTHING, type SubjectRule } from './rule.ts';

/** A unit's latest fix is fresh, and lies where its rotation cannot have had it at that time. */
export const positionMismatch: SubjectRule = {
  kind: 'position-mismatch',
  about: 'fix',
  lacks(run) {
    const lack = lacksUnit(run);
    if (lack) return lack;
    return run.paths.some(({ positions }) => !positions)
      ? { en: 'a station with no position', nl: 'een station zonder positie' }
      : undefined;
  },
  unchecked({ facts, fleet }) {
    const unseen = [...fleet.keys()].filter((unit) => !facts.positions.get(unit)).length;
    const strangers = [...facts.positions.keys()].filter((unit) => !fleet.get(unit));
    const count = {
      en: `${unseen} of ${fleet.size} units have never been located.`,
      nl: `Van ${unseen} van de ${fleet.size} treinstellen is nooit een positie gemeld.`,
    };
    return [
      ...(unseen > 0 ? [count] : []),
      ...naming(
        { en: 'The plan does not have located unit', nl: 'Niet in het plan, wel met een positie: treinstel' },
        strangers,
      ),
    ];
  },
  check(unit, railway) {
    const { facts, forecasts, rotations, settings } = railway;
    const fix = railway.strays.get(unit) && facts.positions.get(unit);
    if (!fix || fitsRotation(railway, fix, BY_REPORTS)) return NOTHING;

    const restart = facts.units.get(unit)?.restart;
    const since = restart && restart.time <= fix.at ? restart : undefined;
    const pieces =
      rotations.get(unit)?.pieces.filter(({ departure }) => departure >= (since?.time ?? -Infinity)) ?? [];
    const next = pieces.find((each) => forecastArrival(each, forecasts.get(each.tripKey)) > fix.at);
    const last = pieces[(next ? pieces.indexOf(next) : pieces.length) - 1];
    const running = next && forecastDeparture(next, forecasts.get(next.tripKey)) <= fix.at ? next : undefined;
    const stands = last ? destinationOf(last) : (since?.station ?? (next && originOf(next)));
    const station = running ? originOf(running) : (stands ?? '');
    const place = `${fix.position?.lat.toFixed(3)}, ${fix.position?.lon.toFixed(3)}`;
    return [
      {
        key: unit,
        severity: 'major',
        station,
        date: next?.trip.date,
        offset: (next ?? last)?.trip.offset ?? restart?.offset,
        dueAt: next?.departure ?? fix.at,
        trips: next ? [next.trip.trip] : [],
        pieces: next ? [next] : [],
        units: [unit],
        cause: { kind: 'position', id: unit },
        endsAt: fix.at + settings.freshSeconds,
        explain: {
          en: (say) =>
            `Unit ${unit} was at ${fix.station ? say.station(fix.station) : place} at ${say.time(fix.at)}, but its rotation has it ` +
            (running
              ? `on ${say.train(running.trip)} from ${say.station(station)} to ${say.station(destinationOf(running))}.`
              : `at ${say.station(station)}.`),
          nl: (say) =>
            `Treinstel ${unit} was om ${say.time(fix.at)} ${fix.station ? `in ${say.station(fix.station)}` : `op ${place}`}, maar hoort volgens de omloop ` +
            (running
              ? `in trein ${say.train(running.trip)} van ${say.station(station)} naar ${say.station(destinationOf(running))}.`
              : `in ${say.station(station)}.`),
        },
      },
    ];
  },
};
