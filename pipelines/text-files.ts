import { pipeline } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { Refusal } from '../domain/refusal.ts';

const MAX_LINE_CHARACTERS = 64_000_000;

export const NOT_UTF8 = 'the text is not UTF-8; save the file as UTF-8';

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A file's content, unzipped if it is gzip. `onRead` is told of the bytes as they are on disk. */
export async function* unpacked(
  source: AsyncIterable<Buffer>,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const chunks = (async function* () {
    for await (const chunk of source) {
      onRead?.(chunk.length);
      yield chunk;
    }
  })();
  const { value: first } = await chunks.next();
  if (!first) return;
  const all = (async function* () {
    yield first;
    yield* chunks;
  })();
  // An error ends the last stream, so it is thrown here.
  yield* isGzip(first) ? pipeline(all, createGunzip({ chunkSize: 1 << 18 }), () => {}) : all;
}

/** Whether the fault lies with a file, and not with the program. */
export function isUnreadable(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Refusal || 'errno' in (error as Error);
}

export function reasonOf({ code, message }: NodeJS.ErrnoException): string {
  if (code?.startsWith('Z_')) return `not valid gzip: ${message}`;
  return code === 'ENOENT' ? 'there is no such file' : message;
}

/** Cuts chunks of bytes into lines, which may end in LF, CRLF or CR. What cannot be decoded becomes U+FFFD. */
export class LineSplitter {
  /** Whether there has been any U+FFFD. */
  damaged = false;
  readonly #decode: (chunk?: Buffer) => string;
  #unfinished = '';
  #lines = 0;
  #begun = false;
  #afterReturn = false;

  constructor(encoding: string) {
    // The first is several times as fast, and knows no big-endian UTF-16.
    const [narrow, wide] = [new StringDecoder(), new TextDecoder(encoding, { ignoreBOM: true })];
    this.#decode =
      encoding === 'utf-8'
        ? (chunk) => (chunk ? narrow.write(chunk) : narrow.end())
        : (chunk) => wide.decode(chunk, { stream: chunk !== undefined });
  }

  split(chunk: Buffer): string[] {
    let text = this.#decode(chunk);
    if (text === '') return [];
    if (this.#begun ? this.#afterReturn && text[0] === '\n' : text[0] === '\uFEFF') text = text.slice(1);
    this.#begun = true;
    this.damaged ||= text.includes('\uFFFD');
    this.#afterReturn = text.endsWith('\r');
    const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    this.#lines += lines.length;
    if (this.#unfinished.length > MAX_LINE_CHARACTERS)
      throw new Refusal(`line ${this.#lines + 1} is over ${MAX_LINE_CHARACTERS / 1e6} million characters`);
    return lines;
  }

  /** What follows the last line's end. */
  end(): string {
    const rest = this.#decode();
    this.damaged ||= rest !== '';
    return this.#unfinished + rest;
  }
}
