import { mkdir, open, readFile, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { Refusal } from '../../domain/refusal.ts';

/** All that a run needs to go on from between two batches. */
export interface Checkpoint {
  /** The source and the stages with state, which those of the next run must match. */
  readonly shape: string;
  readonly position: unknown;
  readonly states: unknown[];
  readonly output: unknown;
}

/** V8's format keeps maps, sets and dates as they are, and later versions read it. */
export function pack(value: unknown): Uint8Array {
  const body = serialize(value);
  const check = Buffer.alloc(4);
  check.writeUInt32BE(crc32(body));
  return Buffer.concat([check, body]);
}

export function unpack<Value>(packed: Uint8Array): Value {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  if (bytes.length <= 4 || bytes.readUInt32BE() !== crc32(bytes.subarray(4)))
    throw new Refusal('the checkpoint is damaged; start afresh under another name');
  return deserialize(bytes.subarray(4));
}

export function readCheckpoint(path: string): Promise<Uint8Array | undefined> {
  return readFile(path).catch((error) => {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  });
}

/** Whole or not at all, also when the power fails. */
export async function writeCheckpoint(path: string, bytes: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  {
    await using file = await open(`${path}.new`, 'w', 0o600);
    await file.writeFile(bytes);
    await file.sync();
  }
  await rename(`${path}.new`, path);
  if (process.platform === 'win32') return;
  await using folder = await open(dirname(path));
  await folder.sync();
}
