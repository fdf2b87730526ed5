import { built } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { at, DATE } from '../service/shuttle.ts';

const STATIONS = [
  ['UT', 'Utrecht Centraal', 52.089, 5.11],
  ['BKL', 'Breukelen', 52.171, 4.991],
  ['AC', 'Abcoude', 52.279, 4.977],
  ['ASD', 'Amsterdam Centraal', 52.379, 4.9],
];

const TIMETABLE = {
  7310: 'UT 09:00, BKL 09:11, AC 09:19, ASD 09:33',
  7311: 'ASD 08:56, AC 09:10, BKL 09:18, UT 09:29',
  7312: 'UT 09:45, BKL 09:56, AC 10:04, ASD 10:18',
  7313: 'ASD 09:45, AC 09:59, BKL 10:07, UT 10:18',
};

/** At 08:30, units 2401 and 2402 are to shuttle against each other, and 2409 is spare at Utrecht. */
function plan() {
  const unit = (unit, station) => ({ type: 'unit.set', unit, unitType: 'SLT4', station });
  const duty = (duty, unit, ...trips) => ({
    type: 'duty.set',
    duty,
    unit,
    legs: trips.map((trip) => ({ trip })),
  });
  const call = ([station, clock], trip) => ({ station, departure: at(clock), platform: `${1 + (trip % 2)}` });
  return [
    ...STATIONS.map(([station, name, lat, lon]) => ({
      type: 'station.set',
      station,
      name,
      lat,
      lon,
      minTurnaround: 360,
      platforms: ['1', '2'].map((platform) => ({ platform, length: 300 })),
    })),
    ...STATIONS.slice(1).map(([to], index) => ({
      type: 'section.set',
      from: STATIONS[index][0],
      to,
      km: 12,
    })),
    { type: 'unit-type.set', unitType: 'SLT4', family: 'SLT', carriages: 4, length: 70, seats: 222 },
    unit('2401', 'UT'),
    unit('2402', 'ASD'),
    unit('2409', 'UT'),
    ...Object.entries(TIMETABLE).map(([trip, calls]) => ({
      type: 'trip.set',
      trip,
      line: '7300',
      seatsNeeded: 150,
      calls: calls.split(', ').map((each) => call(each.split(' '), Number(trip))),
    })),
    duty('S1', '2401', '7310', '7313'),
    duty('S2', '2402', '7311', '7312'),
  ].map((event) => ({ at: at('08:30'), date: DATE, ...event }));
}

export const failure = { type: 'defect.reported', defect: 'F1', unit: '2401', effect: 'out-of-service' };

/** Train 7310 has 6 minutes to spare at Amsterdam. */
export const late = (minutes: number) => ({
  type: 'trip.delayed',
  trip: '7310',
  date: DATE,
  delay: 60 * minutes,
});

/** A service on the event clock, which stands still while a test looks. `again` starts it anew at its address. */
export async function startService(...events: object[]) {
  const args = ['serve', '--data', scratchFolder(), '--clock', 'events'];
  const service = await built.serve(args);
  await service.command(plan());
  if (events.length > 0) await service.command(events);
  return { ...service, again: () => built.serve(args, new URL(service.url).port) };
}

/** Opens the dialog for reports, and fills in one of its forms by label. */
export async function fillReport({ page, press }, kind: string, fields: Record<string, string>) {
  await press('Report');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('radio', { name: kind }).check();
  const field = (label: string) => dialog.getByRole('form').getByLabel(label, { exact: true });
  for (const [label, text] of Object.entries(fields)) await field(label).fill(text);
  return field;
}
