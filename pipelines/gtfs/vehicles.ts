import { Refusal } from '../../domain/refusal.ts';
import type { Tables } from './tables.ts';

/** The vehicle that TODS assigns to each block on a date. */
export async function readAssignments(
  tables: Tables,
  date: string,
  services: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const fleet = new Set<string>();
  await tables.read('vehicles.txt', { columns: ['vehicle_id'], optional: true }, (row) => {
    fleet.add(row.id('vehicle_id'));
  });

  const vehicles = new Map<string, string>();
  const columns = ['date', 'block_id', 'vehicle_id'];
  await tables.read('vehicle_assignments.txt', { columns, optional: true }, (row) => {
    if (row.date('date') !== date) return;
    if (row.text('service_id') && !services.has(row.text('service_id')))
      row.refuse('service_id', `a service that runs on ${date}`);
    const [block, vehicle] = [row.id('block_id'), row.id('vehicle_id')];
    if (fleet.size > 0 && !fleet.has(vehicle)) row.refuse('vehicle_id', 'in vehicles.txt');
    const earlier = vehicles.get(block) ?? vehicle;
    if (earlier !== vehicle) throw new Refusal(`block ${block} has vehicle ${earlier} already on ${date}`);
    vehicles.set(block, vehicle);
  });
  return vehicles;
}
