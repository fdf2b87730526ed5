import type { EventOf } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { DAY } from '../../domain/time.ts';
import { TYPE_COLUMNS } from './columns.ts';
import type { Faults } from './faults.ts';
import type { Clocks } from './moments.ts';
import { Names } from './names.ts';
import { readEquipment } from './network.ts';
import { readCount, readKilometres, readMetres } from './quantities.ts';
import { type Row, readId } from './row.ts';
import { eventOf, Subjects } from './subjects.ts';
import type { Surroundings } from './surroundings.ts';
import type { Tables } from './tables.ts';

/** From their own sheets, and from the rows of units that describe their type. */
export function readUnitTypes(
  tables: Tables,
  around: Surroundings,
  faults: Faults,
): EventOf<'unit-type.set'>[] {
  const types = new Subjects();
  const families = new Names('a family');
  const describe = (row: Row): string => {
    const unitType = row.need('unitType', around.unitTypes.any);
    types.about(unitType, row).state(row, {
      unitType,
      family: row.read('family', families.any),
      carriages: row.read('carriages', readCount),
      length: row.read('length', readMetres),
      seats: row.read('seats', readCount),
      equipment: row.read('equipment', readEquipment),
    });
    return unitType;
  };
  faults.each(tables.rows('unit types'), (row) => types.claim(`unit type ${describe(row)}`, row));
  faults.each(
    tables.rows('units'),
    (row) => TYPE_COLUMNS.some((column) => row.read(column, String)) && describe(row),
  );
  const events: EventOf<'unit-type.set'>[] = [];
  faults.each(types.values(), ({ fields }) => events.push(eventOf('unit-type.set', fields)));
  return events;
}

export function readUnits(rows: readonly Row[], around: Surroundings, faults: Faults): EventOf<'unit.set'>[] {
  const events: EventOf<'unit.set'>[] = [];
  const units = new Subjects();
  const [unitType, station] = [around.unitTypes.reader(), around.stations.reader()];
  faults.each(rows, (row) => {
    const unit = row.need('unit', around.units.any);
    units.claim(`unit ${unit}`, row);
    events.push(
      eventOf('unit.set', {
        unit,
        unitType: row.read('unitType', unitType),
        station: row.read('station', station),
        kmToService: row.read('kmToService', readKilometres),
      }),
    );
  });
  return events;
}

export function readAppointments(
  rows: readonly Row[],
  around: Surroundings,
  clocks: Clocks,
  faults: Faults,
): EventOf<'maintenance.set'>[] {
  const events: EventOf<'maintenance.set'>[] = [];
  const appointments = new Subjects();
  const [readUnit, station] = [around.units.reader(), around.stations.reader()];
  faults.each(rows, (row) => {
    const unit = row.need('unit', readUnit);
    const [from, to] = [row.moment('start') ?? row.lacks('start'), row.moment('end') ?? row.lacks('end')];
    const date = from.date ?? row.date();
    if (!date) throw new Refusal('start needs a date, in its cell or in a date column');
    const start = clocks.time(from, date);
    const overnight = !to.date && clocks.time(to, date) < start;
    const end = clocks.time({ ...to, clock: to.clock + (overnight ? DAY : 0) }, date);
    const times = { start: clocks.write(start, from.offset), end: clocks.write(end, to.offset) };
    const maintenance = row.read('maintenance', readId) ?? `${unit}@${times.start.slice(0, 16)}`;
    appointments.claim(`appointment ${maintenance}`, row);
    events.push(
      eventOf('maintenance.set', { maintenance, unit, station: row.need('station', station), ...times }),
    );
  });
  return events;
}
