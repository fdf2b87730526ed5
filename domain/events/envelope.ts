import { z } from 'zod';
import { cause, id, time } from './values.ts';

const MAX_BASIS = 20_000;
const key = z.string().max(300);

/** What a fix or a what-if was tried on. The service writes it, and its form is not part of the API. */
const basis = z.object({
  /** Each rotation that it changes or uses, with a digest. */
  rotations: z.array(z.tuple([key, z.string().max(64)])).max(MAX_BASIS),
  /** Each trip that it changes, with the call that it must not have left. */
  departures: z.array(z.tuple([key, z.int().min(0)])).max(MAX_BASIS),
  /** The conflicts that it was seen to open. */
  opens: z.array(key).max(MAX_BASIS),
  /** The conflicts that it was seen to close. */
  closes: z.array(key).max(MAX_BASIS).optional(),
  /** Each crew duty that it sets, with a digest. */
  crews: z
    .array(z.tuple([key, z.string().max(64)]))
    .max(MAX_BASIS)
    .optional(),
});

export type Basis = z.output<typeof basis>;

/** An event's schema: its own fields, and those that every event has. */
export function event<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z
    .object({
      type: z.literal(type),
      at: time,
      id: id.nullish(),
      source: id.nullish(),
      cause: cause.nullish(),
      by: id.nullish(),
      plan: id.nullish(),
      basis: basis.nullish(),
    })
    .extend(shape);
}
