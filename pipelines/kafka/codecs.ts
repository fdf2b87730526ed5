import { createRequire } from 'node:module';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { Refusal } from '../../domain/refusal.ts';

type Decoder = (compressed: Buffer) => Uint8Array | Promise<Uint8Array>;

export const MAX_BATCH_BYTES = 128 * 2 ** 20;

const require = createRequire(import.meta.url);

/** By the codec's number in a batch's attributes. Snappy and lz4 cannot expand enough to need stopping early. */
const loaders: Record<number, () => Decoder> = {
  1: () => (compressed) => gunzipSync(compressed, { maxOutputLength: MAX_BATCH_BYTES }),
  2: () => require('kafkajs-snappy')().decompress,
  3: () => require('lz4-napi').decompressFrameSync,
  4: () => (compressed) => zstdDecompressSync(compressed, { maxOutputLength: MAX_BATCH_BYTES }),
};
const decoders: Decoder[] = [];

/** Throws a {@link Refusal} where the fault lies in the bytes, so that trying again would not help. */
export async function decompress(codec: number, compressed: Buffer): Promise<Buffer> {
  if (!loaders[codec]) throw new Error(`compression type ${codec} is not known`);
  decoders[codec] ??= loaders[codec]();
  try {
    const { buffer, byteOffset, byteLength } = await decoders[codec](compressed);
    if (byteLength > MAX_BATCH_BYTES) throw new RangeError();
    return Buffer.from(buffer, byteOffset, byteLength);
  } catch {
    throw new Refusal(`its batch is damaged, or unpacks to over ${MAX_BATCH_BYTES / 2 ** 20} MiB`);
  }
}
