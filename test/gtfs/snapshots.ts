import bindings from 'gtfs-realtime-bindings';
import { toSeconds } from '../../domain/time.ts';
import { MONDAY } from './small-feed.ts';

const { FeedMessage } = bindings.transit_realtime;

/** A time on the clock in Amsterdam, in winter. */
export const at = (clock: string, date = MONDAY) => toSeconds(`${date}T${clock}:00+01:00`);

/** The bytes of a snapshot. Entities without an id are numbered. */
export function encodeSnapshot(entities: object[], header: object = {}) {
  const entity = entities.map((entity, index) => ({ id: `e${index + 1}`, ...entity }));
  const message = FeedMessage.fromObject({ header: { gtfsRealtimeVersion: '2.0', ...header }, entity });
  return FeedMessage.encode(message).finish();
}
