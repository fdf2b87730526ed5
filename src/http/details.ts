import { Router } from 'express';
import type { PlanFindings } from '../../domain/desk/detail-types.ts';
import { stationDetails, tripDetails, unitDetails } from '../../domain/desk/details.ts';
import { toSeconds } from '../../domain/time.ts';
import type { Loop } from '../loop/loop.ts';
import { Parameters } from './parameters.ts';
import { Problem } from './problem.ts';

const PAGE_FINDINGS = 1000;

/** What the desk asks for when it is looked at. */
export function detailRoutes({ engine }: Loop): Router {
  const { railway } = engine;
  const subjects = new Map<string, (id: string) => object | undefined>([
    ['trips', (id) => tripDetails(railway, id)],
    ['stations', (id) => stationDetails(railway, id)],
    ['units', (id) => unitDetails(railway, id, engine.now)],
  ]);
  return Router()
    .get('/details/:of/:id', (request, response) => {
      const details = subjects.get(request.params.of)?.(request.params.id);
      if (!details) throw new Problem('not-found', 'there is no such trip, station or unit');
      response.json({ id: request.params.id, ...details });
    })
    .get('/plan-findings', (request, response) => {
      const parameters = new Parameters(request.url);
      const offset = parameters.count('offset') ?? 0;
      const limit = Math.min(parameters.count('limit') ?? PAGE_FINDINGS, PAGE_FINDINGS);
      const all = engine.conflicts.planFindings.values().flat();
      const findings = all
        .map((finding) => ({ finding, due: toSeconds(finding.dueAt) }))
        .sort((a, b) => a.due - b.due)
        .slice(offset, offset + limit)
        .map(({ finding }) => finding);
      response.json({ total: all.length, findings } satisfies PlanFindings);
    });
}
