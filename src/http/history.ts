import { type Request, type RequestHandler, Router } from 'express';
import { date as dateSchema } from '../../domain/events/values.ts';
import { SUBJECTS } from '../../domain/replay/types.ts';
import { type Question, Replayer } from '../replay/replayer.ts';
import { Parameters } from './parameters.ts';
import type { PastParts } from './past.ts';
import { Problem } from './problem.ts';

type Segments = Record<'of' | 'id', string>;

/** The past: each minute as it stood, and what happened to one subject. */
export function historyRoutes(parts: PastParts): Router {
  const replayer = new Replayer(parts);

  function asking(
    read: (query: Parameters, request: Request<Segments>) => Question,
  ): RequestHandler<Segments> {
    return async (request, response) => {
      const question = read(new Parameters(request.url), request);
      const body = await replayer.ask(question, () => !request.socket.destroyed);
      if (question.ask === 'csv') response.attachment('conflicts.csv').send(body);
      else response.type('json').send(body);
    };
  }

  return Router()
    .get(
      '/history',
      asking(() => ({ ask: 'span' })),
    )
    .get('/history/conflicts', asking(aboutConflicts))
    .get(
      '/history/picture',
      asking((query) => ({ ask: 'picture', at: atOf(query) })),
    )
    .get('/history/plan-findings', asking(aboutFindings))
    .get('/history/details/:of/:id', asking(aboutDetails))
    .get('/history/conflicts/:id/explanation', asking(aboutWorking))
    .get('/history/:of/:id', asking(aboutSubject));
}

function atOf(query: Parameters): string {
  const at = query.text('at');
  if (at === undefined) throw new Problem('invalid-request', 'at must give a time, such as 08:30');
  return at;
}

function aboutConflicts(query: Parameters): Question {
  const format = query.text('format') ?? 'json';
  if (format !== 'json' && format !== 'csv')
    throw new Problem('invalid-request', 'format must be json or csv');
  return { ask: format === 'csv' ? 'csv' : 'conflicts', at: atOf(query) };
}

function aboutFindings(query: Parameters): Question {
  return { ask: 'findings', at: atOf(query), offset: query.count('offset'), limit: query.count('limit') };
}

function aboutDetails(query: Parameters, { params: { of, id } }: Request<Segments>): Question {
  return { ask: 'details', at: atOf(query), of, id };
}

function aboutWorking(query: Parameters, { params: { id } }: Request<Segments>): Question {
  return { ask: 'explanation', at: atOf(query), id, language: query.language() };
}

function aboutSubject(query: Parameters, { params }: Request<Segments>): Question {
  const of = SUBJECTS.find((subject) => `${subject}s` === params.of);
  if (!of) throw new Problem('not-found', 'there are histories of units, trips and conflicts');
  const { data: date, error } = dateSchema.optional().safeParse(query.text('date'));
  if (error) throw new Problem('invalid-request', `date ${error.issues[0].message}`);
  return { ask: 'story', of, id: params.id, at: query.text('at'), date, language: query.language() };
}
