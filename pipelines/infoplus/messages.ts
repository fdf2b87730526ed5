import { gunzipSync } from 'node:zlib';
import { parseEvent } from '../../domain/events/parse.ts';
import type { Event } from '../../domain/events/schemas.ts';
import type { Statement } from '../../domain/events/statements.ts';
import { Refusal } from '../../domain/refusal.ts';
import { isGzip } from '../text-files.ts';
import { readArrival, readDeparture, readNewDeparture } from './boards.ts';
import { readJourney } from './journeys.ts';
import { readPositions } from './positions.ts';
import { type Element, MAX_MESSAGE_BYTES, parseXml, TOO_LARGE } from './xml.ts';

const READERS = new Map<string, (subject: Element) => Statement | Statement[]>([
  ['RitInfo', readJourney],
  ['DynamischeVertrekStaat', readDeparture],
  ['dynamischeVertrekStaat', readNewDeparture],
  ['DynamischeAankomstStaat', readArrival],
]);

/** The events of one message, stamped as it is. They depend on no other message. */
export function readInfoPlus(text: string): Event[] {
  const root = parseXml(text.trimStart());
  if (root.name === 'ArrayOfTreinLocation') return readPositions(root).map(parseEvent);
  const events = (root.children ?? []).flatMap((product) =>
    (product.children ?? []).flatMap((subject) => {
      const at = product.attributes.TimeStamp ?? product.attributes.timestamp;
      return [READERS.get(subject.name)?.(subject) ?? []].flat().map((statement) =>
        parseEvent({
          type: 'trip.stated',
          at: at ?? product.lacks('TimeStamp'),
          source: 'infoplus',
          ...statement,
        }),
      );
    }),
  );
  if (events.length > 0) return events;
  throw new Refusal(
    `this XML (${root.name.slice(0, 60)}) holds no InfoPlus RIT, DVS, DAS or train positions`,
  );
}

/** The bytes of a message that may be zipped. */
export function unzipped(bytes: Uint8Array): Uint8Array {
  if (bytes.length > MAX_MESSAGE_BYTES) throw new Refusal(TOO_LARGE);
  try {
    return isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_MESSAGE_BYTES }) : bytes;
  } catch (error) {
    throw new Refusal(
      error instanceof RangeError ? TOO_LARGE : `not valid gzip: ${(error as Error).message}`,
    );
  }
}
