import { z } from 'zod';
import type { Figures, Working } from '../../domain/figures.ts';
import { content, operation, query } from './operation.ts';

const count = z.int().min(0);
const instant = z.iso.datetime({ offset: true });

const punctuality = {
  arrivals: count.describe('Those with an actual. With none, punctuality is unknown.'),
  under3: count.describe('The arrivals that were under 3 minutes late.'),
  under5: count.describe('The arrivals that were under 5 minutes late.'),
};

const counts = {
  ...punctuality,
  events: count.describe('Events that applied. With none, the other counts say nothing of the railway.'),
  opened: count,
  resolved: count,
  overtaken: count,
};

const figures = z.object({
  now: instant.nullable().describe("The time that they are for. Null until the service's clock is set."),
  stale: z.literal(true).optional().describe('The newest events may be missing.'),
  windowSeconds: count,
  windows: z
    .array(z.object({ start: instant, ...counts }))
    .describe('Oldest first. The last is still running.'),
  total: z.object(counts),
  lines: z.array(z.object({ line: z.string().nullable(), ...punctuality })).describe('Least punctual first.'),
  stations: z.array(z.object({ station: z.string(), ...punctuality })).describe('Least punctual first.'),
  timeToResolve: z.object({
    mean: count.nullable().describe('Seconds. Null where no conflict was resolved.'),
    bands: z
      .array(z.object({ from: count, resolved: count }))
      .describe("By the seconds that they were open, up to the next band's `from`."),
  }),
  unitTypes: z
    .array(
      z.object({
        unitType: z.string().nullable(),
        defects: count,
        effects: z.object({ none: count, 'not-leading': count, 'out-of-service': count, immobile: count }),
      }),
    )
    .describe('Most defects first.'),
}) satisfies z.ZodType<Figures>;

const working = z.object({ working: z.literal(true) }) satisfies z.ZodType<Working>;

function inline(schema: z.ZodType): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

export const FIGURES = {
  '/api/figures': {
    get: operation(
      'getFigures',
      'viewer',
      'Punctuality, conflicts and defects over the last hours',
      {
        200: content('The figures.', inline(figures)),
        202: content('They are still being worked out. Ask again.', inline(working)),
      },
      { parameters: [query('hours', { type: 'integer', minimum: 1, maximum: 24, default: 24 })] },
    ),
  },
};
