import { Router } from 'express';
import { explain } from '../../domain/explanations/explain.ts';
import type { Loop } from '../loop/loop.ts';
import { Parameters } from './parameters.ts';
import { Problem } from './problem.ts';

export function explanationRoutes({ engine }: Loop): Router {
  return Router().get('/conflicts/:id/explanation', (request, response) => {
    const language = new Parameters(request.url).language();
    const explanation = explain(engine, request.params.id, language);
    if (!explanation) throw new Problem('not-found', 'there is no such open conflict');
    response.json(explanation);
  });
}
