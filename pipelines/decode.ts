import { Unpackr } from 'msgpackr';
import { parseEvent } from '../domain/events/parse.ts';
import type { Event } from '../domain/events/schemas.ts';
import { Refusal } from '../domain/refusal.ts';
import { readInfoPlus, unzipped } from './infoplus/messages.ts';
import { measureJson, measureMessagePack } from './outline.ts';

export type Encoding = 'json' | 'msgpack' | 'ndjson' | 'infoplus';

const ENCODINGS: ReadonlyMap<string, Encoding> = new Map([
  ['application/json', 'json'],
  ['application/msgpack', 'msgpack'],
  ['application/x-msgpack', 'msgpack'],
  ['application/vnd.msgpack', 'msgpack'],
  ['application/x-ndjson', 'ndjson'],
  ['application/jsonl', 'ndjson'],
  ['application/xml', 'infoplus'],
  ['text/xml', 'infoplus'],
  ['application/gzip', 'infoplus'],
]);

export const CONTENT_TYPES =
  'application/json, application/msgpack, application/x-ndjson or, for InfoPlus, application/xml';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const unpackr = new Unpackr({ useRecords: false, int64AsType: 'number', structuredClone: false });

export function encodingOf(contentType: string): Encoding | undefined {
  return ENCODINGS.get(contentType) ?? ENCODINGS.get(contentType.split(';')[0].trim().toLowerCase());
}

/** Reads one event or many. Throws a {@link Refusal} at the first that is not valid. */
export function decodeEvents(bytes: Uint8Array, encoding: Encoding, defaultAt?: string): Event[] {
  if (bytes.length === 0) throw new Refusal('there is no event: the content is empty');
  if (encoding === 'msgpack')
    return eventsIn(
      attempt('MessagePack', () => {
        measureMessagePack(bytes);
        return unpackr.unpack(bytes);
      }),
      defaultAt,
    );
  const plain = encoding === 'infoplus' ? unzipped(bytes) : bytes;
  const text = attempt('UTF-8 text', () => utf8.decode(plain));
  if (encoding === 'infoplus') return readInfoPlus(text);
  if (encoding === 'json') return readJson(text, defaultAt);
  return text
    .split('\n')
    .flatMap((line, index) =>
      line.trim() ? within(`line ${index + 1}`, () => readJson(line, defaultAt)) : [],
    );
}

/** Reads the text of one event, or of an array. */
export function readJson(text: string, defaultAt?: string): Event[] {
  return eventsIn(
    attempt('JSON', () => {
      measureJson(text);
      return JSON.parse(text);
    }),
    defaultAt,
  );
}

function eventsIn(value: unknown, at: string | undefined): Event[] {
  const read = (item: unknown): Event =>
    parseEvent(at !== undefined && item?.constructor === Object ? { at, ...item } : item);
  if (!Array.isArray(value)) return [read(value)];
  return value.map((item, index) => within(`event ${index + 1}`, () => read(item)));
}

function attempt<Value>(format: string, decode: () => Value): Value {
  try {
    return decode();
  } catch (error) {
    throw new Refusal(`not valid ${format}: ${(error as Error).message.slice(0, 200)}`);
  }
}

function within<Value>(place: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${place}: ${error.message}`) : error;
  }
}
