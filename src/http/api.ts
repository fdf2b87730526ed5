import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { type Request, type Response, Router } from 'express';
import { z } from 'zod';
import type { Health, Status } from '../../domain/api.ts';
import { catalogOf } from '../../domain/catalog.ts';
import { SEVERITIES } from '../../domain/conflict.ts';
import { tryEvents } from '../../domain/desk/trial.ts';
import type { Event } from '../../domain/events/schemas.ts';
import { date } from '../../domain/events/values.ts';
import { Refusal } from '../../domain/refusal.ts';
import { kindsOf } from '../../domain/rules/index.ts';
import { and, Column, or, type Predicate } from '../../grid/predicate.ts';
import type { Store } from '../../mapstore/store.ts';
import { CONTENT_TYPES, decodeEvents, encodingOf } from '../../pipelines/decode.ts';
import { demand } from '../access/gate.ts';
import { roleToPost, type User } from '../access/roles.ts';
import { meOf } from '../access/routes.ts';
import { eventsOfDeadLetter, listDeadLetters } from '../dead-letters.ts';
import type { Leadership } from '../leadership.ts';
import type { Input } from '../loop/input.ts';
import type { Loop } from '../loop/loop.ts';
import { Bodies } from './bodies.ts';
import { Parameters } from './parameters.ts';
import { MAX_BODY_BYTES, Problem } from './problem.ts';
import { snapshotOf } from './snapshot.ts';

const FILTERS = ['kind', 'severity', 'date', 'station', 'trip', 'duty', 'unit', 'cause'];
const oneOf = (names: readonly string[]): z.ZodType => z.enum(names, `must be one of ${names.join(', ')}`);
const PAGE_ENTRIES = 10_000;
const MANY_EVENTS = 1000;

/** Any viewer may ask a what-if, and the loop waits while it is answered. */
export const MAX_WHAT_IF_EVENTS = 10_000;
const MAX_WHAT_IF_BYTES = 8 * 2 ** 20;

type Posted = Pick<Input, 'events' | 'original'>;

/** Whom the gate admitted. */
const userOf = (response: Response): User => response.locals.user;

export function apiRoutes(loop: Loop, store: Store, leadership: Leadership, health: () => Health): Router {
  const { engine } = loop;
  const catalog = catalogOf(engine);
  const filterValues = {
    kind: oneOf(kindsOf(engine.rules)),
    severity: oneOf(SEVERITIES),
    date,
  };
  const bodies = new Bodies();
  const router = Router();

  async function read(request: Request, response: Response, limit: number): Promise<Posted> {
    const contentType = (request.headers['content-type'] ?? '').slice(0, 200);
    const encoding = encodingOf(contentType);
    if (!encoding) throw new Problem('unsupported-type', `the Content-Type must be ${CONTENT_TYPES}`);
    const body = await bodies.read(userOf(response), request, response, limit);
    const now = engine.railway.settings.clock === 'wall' ? Date.now() / 1000 : engine.now;
    const events = decodeEvents(body, encoding, engine.iso(now));
    if (events.length === 0) throw new Refusal('there is no event in the body');
    // Probes that came while so many were decoded need not also wait until they have applied.
    if (events.length > MANY_EVENTS) await setImmediate();
    return { events, original: { bytes: body, contentType } };
  }

  async function submit(
    { events: posted, original }: Posted,
    request: Request,
    response: Response,
  ): Promise<void> {
    const user = userOf(response);
    // Sending a command again changes nothing, though by then its empty run is part of the plan.
    const isResent = ({ type, id }: Event): boolean =>
      (type === 'trip.set' || type === 'duty.set') &&
      id != null &&
      engine.intake.seen.get(id)?.final === true;
    for (const event of posted.filter((each) => !isResent(each)))
      demand(user, roleToPost(event, engine.railway), event.plan == null ? event.type : 'an event of a plan');
    const by = user.name;
    const events = by ? posted.map((event) => ({ ...event, by })) : posted;
    const command = randomUUID();
    const client = new Parameters(request.url).client();
    const origin = { command, ...(client && { client }), ...(by && { by }) };
    await leadership.submit({ origin, events, original, receivedMilliseconds: performance.now() });
    response.status(202).location(`${request.baseUrl}/commands/${command}`).json({ command });
  }

  router.get('/me', (_, response) => {
    response.json(meOf(userOf(response)));
  });

  router.post('/events', async (request, response) => {
    demand(userOf(response), 'controller', 'posting events');
    await submit(await read(request, response, MAX_BODY_BYTES), request, response);
  });

  router.use('/dead-letters', (_, response, next) => {
    demand(userOf(response), 'administrator', 'handling dead letters');
    next();
  });

  router.get('/dead-letters', async (request, response) => {
    const parameters = new Parameters(request.url);
    const newest = loop.head.written['dead-letters'];
    response.json(await listDeadLetters(store, newest, parameters.count('after'), parameters.count('limit')));
  });

  router.post('/dead-letters/:seq/resend', async (request, response) => {
    const seq = Number(request.params.seq);
    const events = Number.isSafeInteger(seq) ? await eventsOfDeadLetter(store, seq) : undefined;
    if (!events) throw new Problem('not-found', 'there is no such dead letter, or it is no longer kept');
    await submit({ events }, request, response);
  });

  router.get('/commands/:id', async (request, response) => {
    const outcome = await store.command(request.params.id);
    if (!outcome) throw new Problem('not-found', 'there is no such command, or it is no longer kept');
    response.type('json').send(outcome);
  });

  router.post('/what-if', async (request, response) => {
    const { events } = await read(request, response, MAX_WHAT_IF_BYTES);
    if (events.length > MAX_WHAT_IF_EVENTS)
      throw new Problem('too-large', `a what-if may have ${MAX_WHAT_IF_EVENTS} events at most`);
    response.json(tryEvents(engine, events, Date.now() / 1000, randomUUID()));
  });

  router.get('/conflicts', async (request, response) => {
    const parameters = new Parameters(request.url);
    // A misspelt value would match nothing, and look like an all-clear.
    for (const [name, schema] of Object.entries(filterValues)) {
      const { error } = z.array(schema).safeParse(parameters.all(name));
      if (error) throw new Problem('invalid-query', `${name} ${error.issues[0].message}`);
    }
    const filters = FILTERS.filter((name) => parameters.text(name)).map((name) =>
      new Column(name).in(parameters.all(name)),
    );
    const format = parameters.text('format') ?? (request.accepts('json', 'csv') || 'json');
    if (format !== 'json' && format !== 'csv')
      throw new Problem('invalid-request', 'format must be json or csv');
    const snapshot = snapshotOf(loop, health().feeds, and(...filters, await whereOf(parameters)));
    response.vary('Accept');
    if (format === 'json') response.json(snapshot);
    else
      response
        .attachment('conflicts.csv')
        .send((await import('../conflicts-csv.ts')).conflictsCsv(snapshot.conflicts));
  });

  router.get('/status', (_, response) => {
    const { conflicts, planFindings, ...qualifiers } = snapshotOf(loop, health().feeds, or());
    response.json({ ...qualifiers, ...health() } satisfies Status);
  });

  router.get('/maps', (_, response) => {
    response.json({ maps: [...catalog.keys()] });
  });

  router.get('/maps/:map', async (request, response) => {
    const plain = (name: string): string => name.replaceAll('-', '').toLowerCase();
    const [map, view] = [...catalog].find(([name]) => plain(name) === plain(request.params.map)) ?? [];
    if (!view)
      throw new Problem('not-found', `there is no such map; the maps are ${[...catalog.keys()].join(', ')}`);
    const parameters = new Parameters(request.url);
    const limit = Math.min(parameters.count('limit') ?? PAGE_ENTRIES, PAGE_ENTRIES);
    const page = view(await whereOf(parameters), parameters.count('offset') ?? 0, limit);
    response.json({ map, ...(loop.stale !== undefined && { stale: true }), ...page });
  });

  return router;
}

async function whereOf(parameters: Parameters): Promise<Predicate> {
  const where = parameters.text('where');
  // The SQL grammar is large, and many services are never asked a query.
  return where === undefined ? and() : (await import('../../grid/sql.ts')).parseWhere(where);
}
