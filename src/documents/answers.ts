import { z } from 'zod';
import type * as Api from '../../domain/api.ts';
import type { Page } from '../../domain/catalog.ts';
import type * as Conflicts from '../../domain/conflict.ts';
import { SEVERITIES } from '../../domain/conflict.ts';
import type * as Desk from '../../domain/desk/types.ts';
import { LANGUAGES } from '../../domain/language.ts';
import type * as Past from '../../domain/replay/types.ts';

/** Makes each field count when types are compared, the optional ones too. */
type Fields<Type> = Type extends readonly (infer Item)[]
  ? Fields<Item>[]
  : Type extends object
    ? { [Key in keyof Required<Type>]: [Fields<Type[Key]>] }
    : Type;

type Same<A, B> = [A, B] extends [B, A] ? unknown : 'the schema and the type differ';

/** Compiles only if the schema has the type's fields and values, no more and no fewer. */
function schemaOf<Type>() {
  return <Schema extends z.ZodType>(schema: Schema & Same<Fields<z.output<Schema>>, Fields<Type>>): Schema =>
    schema;
}

const texts = z.array(z.string());
const count = z.int().min(0);
const instant = z.iso.datetime({ offset: true });
const flag = (meaning: string) => z.literal(true).optional().describe(meaning);
const stream = z.string().describe('Changes only when history does. Take a new snapshot then.');
const stale = flag(
  'The store is down, this node is behind, or no node leads, so the newest events are not in this.',
);

export const severity = z.enum(SEVERITIES);

const conflict = schemaOf<Conflicts.Conflict>()(
  z.object({
    id: z.string().describe('Stays while the figures change, across restarts, and when it opens again.'),
    kind: z.string(),
    severity,
    date: z.iso.date(),
    dueAt: instant,
    station: z.string(),
    trips: texts,
    duties: texts,
    units: texts,
    shortfall: z.number().optional().describe('Seconds, seats, metres, kilometres or units, by kind.'),
    overdue: flag('Its time has passed, but no actual shows that the train got through.'),
    message: z.string(),
    cause: z.object({ kind: z.string(), id: z.string().optional() }),
  }),
);
const conflicts = z.array(conflict);

const numbered = { stream, seq: z.int().min(1).describe('Counts from 1, without gaps.') };
const opening = z.object({ ...numbered, change: z.enum(['opened', 'updated']), conflict });
const closing = z.object({
  ...numbered,
  change: z.literal('closed'),
  conflict,
  reason: z.enum(['resolved', 'overtaken']),
});

const snapshot = z.object({
  stream,
  seq: count.describe('The last change that this holds.'),
  stale,
  now: instant.nullable().describe('Null until an event clock has seen an event.'),
  conflicts,
  planFindings: conflicts.optional().describe('Overlaps that the plan itself holds, where there are any.'),
  unchecked: z.array(z.object({ kind: z.string(), reason: z.string() })),
  input: z.object({ applied: count, rejected: count, waiting: count }),
});

const effect = z.object({
  opened: conflicts,
  updated: conflicts,
  closed: conflicts,
  rejected: texts.describe('Why each rejected event was rejected.'),
  waiting: texts.describe('What the waiting events wait for.'),
});

const events = z
  .array(z.looseObject({ type: z.string() }))
  .describe(
    'Post them as they are. They apply together, and only while what they were tried on still holds.',
  );

const fix = schemaOf<Omit<Desk.Fix, 'events'>>()(
  effect.pick({ opened: true, updated: true, closed: true }).extend({
    summary: z.string(),
    steps: texts.describe('One sentence for each move.'),
    remaining: count.describe('How many of the conflicts that were asked about it leaves open.'),
    cancelledKm: z.number(),
    emptyKm: z.number(),
    delayMinutes: z.number().describe("What it adds to the trips' delay at their ends."),
  }),
);

const explanation = z.object({
  language: z.enum(LANGUAGES),
  message: z.string(),
  arithmetic: z.array(z.object({ label: z.string(), value: z.string() })).describe('The last is the result.'),
  chain: z.array(z.object({ text: z.string(), trip: z.string().optional() })).describe('From the cause on.'),
  reports: z.array(
    z.object({
      text: z.string(),
      at: z.number().describe('Seconds since 1970.'),
      source: z.string().optional(),
    }),
  ),
});

const outcome = effect.extend({
  command: z.string(),
  client: z.string().optional(),
  by: z.string().optional().describe('Who posted it, where the service has a sign-in.'),
  status: z.enum(['pending', 'applied', 'superseded', 'rejected']),
});

const deadLetter = z.object({
  ...numbered,
  at: instant,
  origin: z.record(z.string(), z.union([z.string(), z.number()])),
  reason: z.string(),
  contentType: z.string(),
  original: z.string().describe('Its bytes, in base64.'),
  truncated: flag('The original was too large to keep whole.'),
});

const role = z.enum(['leader', 'follower']);

const member = z.object({
  node: z.string(),
  url: z.string(),
  site: z.string(),
  version: z.string(),
  role,
  ready: z.boolean(),
  behind: count.describe('The commits that it has yet to adopt.'),
});

const outlet = z.object({
  name: z.string(),
  lag: count.describe('What it has yet to write.'),
  error: z.string().optional(),
});

const health = z.object({
  ready: z.boolean(),
  reasons: texts.describe('Why it is not ready.'),
  role,
  lag: count.nullable().describe('Kafka records that are not yet stored; null while that is not known.'),
  feeds: z.array(
    z.object({
      name: z.string(),
      age: count.nullable().describe('Seconds since its newest data was made; null until there is some.'),
      unmatched: count.optional(),
      error: z.string().optional(),
    }),
  ),
  simulated: z.boolean(),
  outlets: z.array(outlet).optional().describe('Where the leader copies what it commits, besides Kafka.'),
  node: z.string().optional().describe('This node, on a store that nodes can share.'),
  members: z.array(member).optional().describe('All that serve this network, the leader first.'),
  network: z.string().optional(),
  networks: texts.optional(),
});

const period = z.object({ from: instant, to: instant });

const storyLine = schemaOf<Omit<Past.StoryLine, 'event'>>()(
  z.object({
    time: instant.describe('When the service learnt of it.'),
    kind: z.enum(['event', 'decision', 'change']),
    type: z.string().describe("An event's type, or a conflict's kind."),
    status: z.string(),
    text: z.string(),
    source: z.string().optional(),
    reason: z.string().optional().describe('Why an event was rejected, or waits.'),
    change: z.union([opening, closing]).optional(),
  }),
);

const story = schemaOf<Past.Period>()(
  period.extend({
    gaps: z
      .array(period.extend({ stopped: flag('The service was stopped, so nothing is missing.') }))
      .describe('The times of which nothing is known.'),
  }),
).extend({
  lines: z
    .array(storyLine.extend({ event: z.looseObject({ type: z.string() }).optional() }))
    .describe('Oldest first.'),
});

const typed = <const Type extends string>(type: Type) => ({ type: z.literal(type) });

/** What the service answers and publishes, by its name in the documents. */
export const ANSWERS = {
  Conflict: conflict,
  Change: schemaOf<Conflicts.Change>()(z.union([opening, closing])),
  Snapshot: schemaOf<Api.Snapshot>()(snapshot),
  Trial: schemaOf<Api.Effect>()(effect).extend({ events }),
  Fixes: z.object({
    fixes: z.array(fix.extend({ events })).describe('Best first.'),
    reason: z.string().optional().describe('Why there are none.'),
  }),
  Details: z.looseObject({ id: z.string() }).describe('For the desk. Its other fields may change.'),
  PlanFindings: z.object({ total: count, findings: conflicts.describe('Earliest first.') }),
  Explanation: schemaOf<Desk.Explanation>()(explanation),
  Span: schemaOf<Past.Span>()(period.extend({ timeZone: z.string() })),
  PastSnapshot: schemaOf<Past.PastSnapshot>()(
    snapshot.omit({ stale: true }).extend({
      at: instant,
      deviates: flag('The replay went otherwise than the service did. The conflicts are the published ones.'),
    }),
  ),
  Story: story,
  CommandOutcome: schemaOf<Api.CommandOutcome>()(outcome),
  StreamMessage: schemaOf<Api.StreamMessage>()(
    z.union([
      snapshot.extend(typed('snapshot')),
      opening.extend(typed('change')),
      closing.extend(typed('change')),
      outcome.extend(typed('outcome')),
    ]),
  ),
  DeadLetter: schemaOf<Api.DeadLetter>()(deadLetter),
  DeadLetters: schemaOf<Api.DeadLetters>()(z.object({ seq: count, deadLetters: z.array(deadLetter) })),
  Health: schemaOf<Api.Health>()(health),
  Status: schemaOf<Api.Status>()(snapshot.omit({ conflicts: true, planFindings: true }).extend(health.shape)),
  Probe: z.union([health, health.pick({ ready: true })]).describe('A stranger learns only `ready`.'),
  Me: schemaOf<Api.Me>()(
    z.object({
      name: z.string().nullable().describe('Null where the service has no sign-in.'),
      role: z.enum(['viewer', 'controller', 'administrator']),
      expiresAt: instant.optional(),
    }),
  ),
  Accepted: z.object({ command: z.string() }),
  Maps: z.object({ maps: texts }),
  Page: schemaOf<Page>()(
    z.object({ total: count, explain: z.string(), entries: z.array<z.ZodType<object>>(z.looseObject({})) }),
  ).extend({ map: z.string(), stale }),
  Problem: z.object({
    type: z.string(),
    title: z.string(),
    status: z.int().min(400).max(599),
    code: z.string().describe('Stable, for programs to act on.'),
    detail: z.string().describe('Names the field and the cause.'),
    signIn: z
      .array(schemaOf<Api.SignInMethod>()(z.enum(['oidc', 'token'])))
      .optional()
      .describe('With a 401, the ways to sign in.'),
  }),
};
