import { createRequire } from 'node:module';

type Decoder = (compressed: Buffer) => Uint8Array | Promise<Uint8Array>;

const require = createRequire(import.meta.url);

/** By the codec's number in a batch's attributes. */
const loaders: Record<number, () => Decoder> = {
  1: () => require('node:zlib').gunzipSync,
  2: () => require('kafkajs-snappy')().decompress,
  3: () => require('lz4-napi').decompressFrameSync,
  4: () => require('fzstd').decompress,
};
const decoders: Decoder[] = [];

export async function decompress(codec: number, compressed: Buffer): Promise<Buffer> {
  if (!loaders[codec]) throw new Error(`compression type ${codec} is not known`);
  decoders[codec] ??= loaders[codec]();
  const { buffer, byteOffset, byteLength } = await decoders[codec](compressed);
  return Buffer.from(buffer, byteOffset, byteLength);
}
