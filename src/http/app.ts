import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { type ErrorRequestHandler, type Express, type Request, Router } from 'express';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Health } from '../../domain/api.ts';
import type { Gate } from '../access/gate.ts';
import { documentRoutes } from './documents.ts';
import type { Guard } from './guard.ts';
import { asProblem, Problem } from './problem.ts';

const PAGE = join(dirname(createRequire(import.meta.url).resolve('omloop/package.json')), 'dist', 'web');

const HEADERS = {
  'content-security-policy': "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
  'referrer-policy': 'same-origin',
};

interface Parts {
  /** Every route is also served under this path. */
  readonly base: string;
  readonly guard: Guard;
  readonly gate: Gate;
  readonly signIn: Router;
  readonly api: Router[];
  readonly health: () => Health;
  readonly registry: Registry;
  readonly log: Logger;
}

export function createApp({ base, guard, gate, signIn, api, health, registry, log }: Parts): Express {
  /** A stranger learns only whether it is ready. */
  async function healthFor(request: Request): Promise<Pick<Health, 'ready'>> {
    const user = await gate.identify(request).catch(() => undefined);
    return user ? health() : { ready: health().ready };
  }

  const app = express().disable('x-powered-by').disable('etag').disable('query parser');
  app.use((request, response, next) => {
    response.set(HEADERS);
    guard(request);
    next();
  });
  const routes = Router();
  routes.use(documentRoutes());
  routes.use(['/auth', '/api', '/metrics', '/health'], (_, response, next) => {
    response.set('cache-control', 'no-store');
    next();
  });
  routes.use('/auth', signIn);
  routes.use(['/api', '/metrics'], async (request, response, next) => {
    response.locals.user = await gate.admit(request);
    next();
  });
  routes.use('/api', api);
  routes.get('/health/node', (_, response) => {
    response.json({ ready: true });
  });
  routes.get('/health/live', async (request, response) => {
    response.json(await healthFor(request));
  });
  routes.get('/health/ready', async (request, response) => {
    const body = await healthFor(request);
    response.status(body.ready ? 200 : 503).json(body);
  });
  routes.get('/metrics', async (_, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  routes.use(express.static(PAGE));
  app.use(base, routes);
  app.use(routes);
  app.use((request) => {
    throw new Problem('not-found', `there is no route for ${request.method} at this path`);
  });
  app.use(((error, request, response, _next) => {
    const problem = asProblem(error);
    if (problem.code === 'internal') log.error({ err: error, path: request.path }, 'a request failed');
    response.status(problem.status).set(problem.headers).send(JSON.stringify(problem));
  }) satisfies ErrorRequestHandler);
  return app;
}
