import { deepStrictEqual } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { CORE_RULES, kindsOf } from '../../domain/rules/index.ts';
import { admittedBy, outlines } from './outline.ts';

const folder = new URL('../cases/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const names = readdirSync(folder).flatMap((file) => file.match(/(.*)\.jsonl$/)?.[1] ?? []);
const LISTED = [...kindsOf(CORE_RULES), 'crew-missing'];
const AFTER_NOW = ['double-booking', 'location-break', 'late-turnaround', 'maintenance-missed'];

/** The generated days list only conflicts of the `LISTED` kinds that the clock cannot have touched. */
function beyondTheClock(engine, conflict) {
  if (AFTER_NOW.includes(conflict.kind)) return Date.parse(conflict.dueAt) / 1000 > engine.now;
  return engine.timetable.instances(conflict.trips[0])[0].times[1] > engine.now;
}

test.each(names)(
  '%s gives its expected conflicts, event by event, all at once and by the reference',
  (name) => {
    const events = read(`${name}.jsonl`)
      .trim()
      .split('\n')
      .map((line) => parseEvent(JSON.parse(line)));
    const expected = JSON.parse(read(`${name}.expected.json`));
    const engine = new Engine();
    for (const event of events) engine.apply([event]);
    const atOnce = new Engine();
    const admitted = admittedBy(atOnce.apply(events));

    const report = engine.report();
    const listed = report.conflicts.filter(
      (each) => !name.startsWith('generated') || (LISTED.includes(each.kind) && beyondTheClock(engine, each)),
    );
    const fields = (kind) =>
      Object.keys(expected.find((each) => each.kind === kind) ?? { kind, message: '' });
    const lines = (conflicts) => conflicts.map((each) => JSON.stringify(each, fields(each.kind))).sort();
    expect(lines(listed)).toEqual(lines(expected));
    expect(report.input).toEqual({ applied: events.length, rejected: 0, waiting: 0 });
    expect(atOnce.report()).toEqual(report);
    deepStrictEqual(...outlines(report, admitted, engine.now));
  },
);
