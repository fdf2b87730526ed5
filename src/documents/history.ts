import { LANGUAGES } from '../../domain/language.ts';
import { SUBJECTS } from '../../domain/replay/types.ts';
import { reference } from './json-schemas.ts';
import { answer, COUNT, content, operation, query, segment, TEXT } from './operation.ts';

const time = query(
  'at',
  TEXT,
  "Such as `08:30` or `2027-01-04 08:30` in the network's zone, or with an offset.",
);
const at = { ...time, required: true };
const lang = query('lang', { ...TEXT, enum: LANGUAGES });

function looking(id: string, summary: string, found: object, ...parameters: object[]): object {
  return { get: operation(id, 'viewer', summary, { 200: found }, { parameters }) };
}

export const HISTORY = {
  '/api/history': looking('getSpan', 'How far the record reaches', answer('Span', 'Its two ends.')),
  '/api/history/conflicts': looking(
    'listPastConflicts',
    'The conflicts that were open at a time',
    {
      description: 'A time of which nothing is recorded gives a 404.',
      content: { 'application/json': { schema: reference('PastSnapshot') }, 'text/csv': { schema: TEXT } },
    },
    at,
    query('format', { ...TEXT, enum: ['json', 'csv'] }),
  ),
  '/api/history/conflicts/{id}/explanation': looking(
    'explainPast',
    'How a conflict came about',
    answer('Explanation', 'Its working at that time.'),
    segment('id'),
    at,
    lang,
  ),
  '/api/history/picture': looking(
    'getPastPicture',
    'All that the desk showed at a time',
    content('For the desk. Its fields may change.', { type: 'object' }),
    at,
  ),
  '/api/history/details/{of}/{id}': looking(
    'getPastDetails',
    'What the desk showed of one selection',
    answer('Details', 'As of that time.'),
    segment('of', { ...TEXT, enum: ['trips', 'stations', 'units'] }),
    segment('id'),
    at,
  ),
  '/api/history/plan-findings': looking(
    'listPastPlanFindings',
    'The overlaps that the plan held at a time',
    answer('PlanFindings', 'One page of them.'),
    at,
    query('offset', COUNT),
    query('limit', COUNT),
  ),
  '/api/history/{of}/{id}': looking(
    'getStory',
    'What happened to a unit, a trip or a conflict',
    answer('Story', 'Over `date`, or else over the 24 hours up to `at` or now.'),
    segment('of', { ...TEXT, enum: SUBJECTS.map((subject) => `${subject}s`) }),
    segment('id'),
    time,
    query('date', { ...TEXT, format: 'date' }),
    lang,
  ),
};
