import bindings, { type transit_realtime as wire } from 'gtfs-realtime-bindings';
import protobuf from 'protobufjs/minimal.js';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { HEADER_TAG, MAX_FEED_BYTES } from './capture.ts';

const { FeedEntity, FeedHeader } = bindings.transit_realtime;

const ENTITY_TAG = 0x12;
/** In the year 5138. A greater timestamp is in milliseconds. */
export const LATEST_TIME = 1e11;

/** A message as plain data: a field that was not sent is undefined, never 0, and every number is a number. */
type Plain<T> = T extends { low: number; high: number }
  ? number
  : T extends readonly (infer Item)[]
    ? Plain<Item>[]
    : T extends object
      ? { readonly [Field in keyof T]: Plain<Exclude<T[Field], null>> }
      : T;

export type Entity = Plain<wire.IFeedEntity>;
export type Alert = Plain<wire.IAlert>;
export type TripUpdate = Plain<wire.ITripUpdate>;
export type TripDescriptor = Plain<wire.ITripDescriptor>;
export type StopTimeUpdate = Plain<wire.TripUpdate.IStopTimeUpdate>;
export type VehiclePosition = Plain<wire.IVehiclePosition>;

/** One snapshot of a GTFS-Realtime feed. */
export interface Feed {
  readonly timestamp: Seconds | undefined;
  /** It holds only what has changed. */
  readonly differential: boolean;
  readonly entities: readonly Entity[];
  /** The entities that could not be decoded. */
  readonly faults: readonly string[];
}

/** Decodes entity by entity, so that one that lacks a required field does not cost the others. */
export function decodeFeed(bytes: Uint8Array): Feed {
  if (bytes.length > MAX_FEED_BYTES)
    throw new Refusal(`a snapshot may be ${MAX_FEED_BYTES / 1e6} MB at most`);
  const { header, parts } = splitMessage(bytes);
  const timestamp = header.timestamp || undefined;
  if (timestamp !== undefined && timestamp > LATEST_TIME) {
    throw new Refusal(`the header's timestamp must be in seconds since 1970 (found ${timestamp})`);
  }
  const entities: Entity[] = [];
  const faults: string[] = [];
  for (const [index, part] of parts.entries()) {
    try {
      entities.push(FeedEntity.toObject(FeedEntity.decode(part), { longs: Number }) as Entity);
    } catch (error) {
      faults.push(`entity number ${index + 1}: ${(error as Error).message}`);
    }
  }
  const differential = header.incrementality === FeedHeader.Incrementality.DIFFERENTIAL;
  return { timestamp, differential, entities, faults };
}

function splitMessage(bytes: Uint8Array): { header: Plain<wire.IFeedHeader>; parts: Uint8Array[] } {
  const reader = protobuf.Reader.create(bytes);
  const parts: Uint8Array[] = [];
  let header: wire.FeedHeader | undefined;
  try {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === HEADER_TAG) header = FeedHeader.decode(reader.bytes());
      else if (tag === ENTITY_TAG) parts.push(reader.bytes());
      else reader.skipType(tag & 7);
    }
  } catch {
    if (header)
      throw new Refusal(`the GTFS-Realtime snapshot is cut short or damaged near byte ${reader.pos}`);
  }
  if (!header) throw new Refusal('this is not GTFS-Realtime: it has no Protocol Buffers feed header');
  return { header: FeedHeader.toObject(header, { longs: Number }) as Plain<wire.IFeedHeader>, parts };
}
