import { setTimeout } from 'node:timers/promises';
import { Router } from 'express';
import type { Working } from '../../domain/figures.ts';
import { Figurer } from '../figures/figurer.ts';
import { Parameters } from './parameters.ts';
import type { PastParts } from './past.ts';
import { Problem } from './problem.ts';

const MOST_HOURS = 24;
const PATIENCE_MILLISECONDS = 5000;

export function figureRoutes(parts: PastParts): Router {
  const figurer = new Figurer(parts);
  return Router().get('/figures', async (request, response) => {
    const hours = new Parameters(request.url).count('hours') ?? MOST_HOURS;
    if (hours < 1 || hours > MOST_HOURS)
      throw new Problem('invalid-request', `hours must be 1 to ${MOST_HOURS}`);
    const json = await Promise.race([
      figurer.figures(hours),
      setTimeout(PATIENCE_MILLISECONDS, undefined, { ref: false }),
    ]);
    const failure = parts.signal.aborted ? 'the service is stopping' : figurer.failure;
    if (json !== undefined) response.type('json').send(json);
    else if (failure !== undefined) throw new Problem('unavailable', `there are no figures now: ${failure}`);
    else
      response
        .status(202)
        .set('retry-after', '1')
        .json({ working: true } satisfies Working);
  });
}
