import { Router } from 'express';
import { detailsOf, planFindingsOf } from '../../domain/desk/details.ts';
import type { Loop } from '../loop/loop.ts';
import { Parameters } from './parameters.ts';
import { Problem } from './problem.ts';

/** What the desk asks for when it is looked at. */
export function detailRoutes({ engine }: Loop): Router {
  return Router()
    .get('/details/:of/:id', (request, response) => {
      const details = detailsOf(engine, request.params.of, request.params.id);
      if (!details) throw new Problem('not-found', 'there is no such trip, station or unit');
      response.json(details);
    })
    .get('/plan-findings', (request, response) => {
      const parameters = new Parameters(request.url);
      response.json(planFindingsOf(engine, parameters.count('offset'), parameters.count('limit')));
    });
}
