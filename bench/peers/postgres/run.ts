import { readFile } from 'node:fs/promises';
import pg from 'pg';
import type { LinkDay, LinkEvent } from '../../link-day.ts';

/** How long some events took, and the link conflicts that were then open. */
export interface Stretch {
  readonly events: number;
  readonly seconds: number;
  readonly conflicts: readonly string[];
}

export interface Calling {
  readonly connections: number;
  /** Each is one durable transaction. */
  queries(events: readonly LinkEvent[]): Generator<pg.QueryConfig>;
}

/** On each connection. They are sent ahead, and still run and commit one after another. */
const IN_FLIGHT = 50;
const BATCH_EVENTS = 1000;
const SETTINGS =
  '-c synchronous_commit=on -c jit=off -c plan_cache_mode=force_generic_plan -c enable_seqscan=off';

const TIMING = 'SELECT take_timing($1, $2, $3, $4, $5)';
const FIX = `INSERT INTO fixes VALUES ($1, $2, $3)
  ON CONFLICT (unit) DO UPDATE SET at = excluded.at, place = excluded.place`;
const BATCH = 'SELECT take_batch($1, $2, $3, $4, $5, $6, $7, $8)';

/** Commits that wait together share one flush of the log, so small transactions gain from many connections. */
export const oneByOne: Calling = { connections: 16, queries: eventQueries };
export const inBatches: Calling = { connections: 4, queries: batchQueries };

function* eventQueries(events: readonly LinkEvent[]): Generator<pg.QueryConfig> {
  for (const event of events) {
    yield event.type === 'fix'
      ? { name: 'fix', text: FIX, values: [event.unit, event.at, event.place] }
      : {
          name: 'timing',
          text: TIMING,
          values: [event.type === 'actual', event.at, event.trip, event.moment, event.delay],
        };
  }
}

function* batchQueries(events: readonly LinkEvent[]): Generator<pg.QueryConfig> {
  for (let from = 0; from < events.length; from += BATCH_EVENTS) {
    const batch = events.slice(from, from + BATCH_EVENTS);
    const timings = batch.filter((event) => event.type !== 'fix');
    const fixes = new Map(batch.filter((event) => event.type === 'fix').map((fix) => [fix.unit, fix]));
    const values = [
      timings.map(({ type }) => type === 'actual'),
      ...(['at', 'trip', 'moment', 'delay'] as const).map((field) => timings.map((each) => each[field])),
      ...(['unit', 'at', 'place'] as const).map((field) => Array.from(fixes.values(), (fix) => fix[field])),
    ];
    yield { name: 'batch', text: BATCH, values };
  }
}

/** Takes each stretch of events into the empty database at `url`. The clock stops while conflicts are read. */
export async function runPostgres(
  url: string,
  day: LinkDay,
  stretches: readonly (readonly LinkEvent[])[],
  calling: Calling,
): Promise<Stretch[]> {
  const clients = Array.from(
    { length: calling.connections },
    () => new pg.Client({ connectionString: url, options: SETTINGS, pipeline: true } as pg.ClientConfig),
  );
  try {
    await Promise.all(clients.map((client) => client.connect()));
    await loadPlan(clients[0], day);
    const laneOf = lanes(day, calling.connections);
    const taken: Stretch[] = [];
    let now = 0;
    for (const events of stretches) {
      const shares = clients.map((_, lane) => events.filter((event) => laneOf(event) === lane));
      const started = performance.now();
      await Promise.all(
        clients.map(async (client, lane) => {
          const queries = calling.queries(shares[lane]);
          const keepSending = async (): Promise<void> => {
            for (const query of queries) await client.query(query);
          };
          await Promise.all(Array.from({ length: IN_FLIGHT }, keepSending));
        }),
      );
      const seconds = (performance.now() - started) / 1000;
      for (const { at } of events) now = Math.max(now, at);
      const { rows } = await clients[0].query('SELECT open_conflicts($1) AS conflict', [now]);
      taken.push({ events: events.length, seconds, conflicts: rows.map(({ conflict }) => conflict) });
    }
    return taken;
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

async function loadPlan(client: pg.Client, { trips, legs }: LinkDay): Promise<void> {
  const insert = (table: string, rows: readonly object[]): Promise<unknown> => {
    const columns = Object.keys(rows[0]);
    const given = `SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1)`;
    return client.query(`INSERT INTO ${table} (${columns}) ${given}`, [JSON.stringify(rows)]);
  };
  await client.query(await readFile(new URL('links.sql', import.meta.url), 'utf8'));
  await insert(
    'trips',
    trips.map(({ trip }, id) => ({ id, name: trip })),
  );
  await insert(
    'legs',
    legs.map(({ duty, turnSeconds, ...leg }, id) => ({
      ...leg,
      id,
      departure: trips[leg.trip].times[leg.first],
      arrival: trips[leg.trip].times[leg.last],
      turn_seconds: turnSeconds,
      has_next: legs[id + 1]?.duty === duty,
    })),
  );
  await client.query(`UPDATE trips SET last_start = (SELECT max(first) FROM legs WHERE trip = trips.id);
    SELECT pass_on(legs) FROM legs WHERE has_next`);
  await client.query('VACUUM ANALYZE');
  await client.query('CHECKPOINT');
}

/** Trips that knock-on can join keep to one connection, so events stay in order and none waits for a lock. */
function lanes({ trips, legs }: LinkDay, connections: number): (event: LinkEvent) => number {
  const joined = trips.map((_, index) => index);
  const rootOf = (trip: number): number => (joined[trip] === trip ? trip : rootOf(joined[trip]));
  legs.forEach(({ duty, trip }, id) => {
    if (legs[id - 1]?.duty === duty) joined[rootOf(trip)] = rootOf(legs[id - 1].trip);
  });
  const dealt = new Map<number | string, number>();
  return (event) => {
    const subject = event.type === 'fix' ? event.unit : rootOf(event.trip);
    if (!dealt.has(subject)) dealt.set(subject, dealt.size % connections);
    return dealt.get(subject) as number;
  };
}
