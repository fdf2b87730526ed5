import type { DeadLetter, DeadLetters } from '../domain/api.ts';
import type { Event } from '../domain/events/schemas.ts';
import { Refusal } from '../domain/refusal.ts';
import type { Store } from '../mapstore/store.ts';
import { decodeEvents, encodingOf } from '../pipelines/decode.ts';

const MAX_PAGE = 100;

/** The dead letters after a number, or else the newest ones. `seq` is that of the last one written. */
export async function listDeadLetters(
  store: Store,
  seq: number,
  after?: number,
  limit = MAX_PAGE,
): Promise<DeadLetters> {
  const size = Math.min(limit, MAX_PAGE);
  const records = await store.outbox('dead-letters', after ?? Math.max(0, seq - size), size);
  return { seq, deadLetters: records.map(({ value }) => JSON.parse(value)) };
}

/** The events of a dead letter, if it is kept. Each has an id, so that sending it twice applies it once. */
export async function eventsOfDeadLetter(store: Store, seq: number): Promise<Event[] | undefined> {
  const [record] = await store.outbox('dead-letters', seq - 1, 1);
  if (record?.seq !== seq) return undefined;
  const { stream, original, contentType, truncated }: DeadLetter = JSON.parse(record.value);
  const encoding = encodingOf(contentType);
  if (truncated) throw new Refusal('it was too large to keep whole');
  if (!encoding) throw new Refusal('its content type is not known; post it with the right one');
  const events = decodeEvents(Buffer.from(original, 'base64'), encoding);
  return events.map((event, index) => ({
    ...event,
    id: event.id ?? `dead-letter:${stream}:${seq}:${index}`,
  }));
}
