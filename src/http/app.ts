import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { type ErrorRequestHandler, type Express, type Router } from 'express';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Health } from '../../domain/api.ts';
import { guard } from './guard.ts';
import { asProblem, Problem } from './problem.ts';

const PAGE = join(dirname(createRequire(import.meta.url).resolve('omloop/package.json')), 'dist', 'web');

const HEADERS = {
  'content-security-policy': "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
};

export function createApp(api: Router, health: () => Health, registry: Registry, log: Logger): Express {
  const app = express().disable('x-powered-by').disable('etag').disable('query parser');
  app.use((request, response, next) => {
    response.set(HEADERS);
    guard(request);
    next();
  });
  app.use('/api', api);
  app.get('/health/live', (_, response) => {
    response.json(health());
  });
  app.get('/health/ready', (_, response) => {
    const body = health();
    response.status(body.ready ? 200 : 503).json(body);
  });
  app.get('/metrics', async (_, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  app.use(express.static(PAGE));
  app.use((request) => {
    throw new Problem('not-found', `there is no route for ${request.method} at this path`);
  });
  app.use(((error, request, response, _next) => {
    const problem = asProblem(error);
    if (problem.code === 'internal') log.error({ err: error, path: request.path }, 'a request failed');
    if (problem.code === 'unavailable') response.set('retry-after', '2');
    response.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
  }) satisfies ErrorRequestHandler);
  return app;
}
