// Imports a feed into memory, and prints how many trains and calls it has on a date.

import { getServiceIdsByDate, importGtfs, openDb } from 'gtfs';

const [path, date] = process.argv.slice(2);
// The package refuses Belgium's translations, which Omloop does not read either.
const config = { agencies: [{ path, exclude: ['translations'] }], sqlitePath: ':memory:', verbose: false };
await importGtfs(config);
const services = getServiceIdsByDate(Number(date.replaceAll('-', '')));
const count = openDb(config).prepare(`
  SELECT count(DISTINCT trip_id) AS trips, count(*) AS calls
  FROM trips JOIN routes USING (route_id) JOIN stop_times USING (trip_id)
  WHERE service_id IN (SELECT value FROM json_each(?)) AND (route_type = 2 OR route_type BETWEEN 100 AND 199)`);
console.log(JSON.stringify(count.get(JSON.stringify(services))));
