import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Refusal } from '../domain/refusal.ts';
import type { Arrival, Origin } from '../domain/round.ts';
import { readJson } from './decode.ts';
import { looksLikeFeed, MAX_FEED_BYTES } from './gtfs-realtime/capture.ts';

const MAX_LINE_CHARACTERS = 64_000_000;

export interface Fault {
  readonly origin: Origin;
  readonly reason: string;
}

/** A stretch of a file of JSON Lines, or the whole of a GTFS-Realtime capture. */
export interface FilePart {
  readonly bytes: number;
  readonly arrivals: readonly Arrival[];
  readonly faults: readonly Fault[];
  readonly capture?: Uint8Array;
}

/** Reads a file, or standard input for `-`, a part at a time. What cannot be read comes as a fault. */
export async function* readEventFile(path: string): AsyncGenerator<FilePart> {
  const file = path === '-' ? 'standard input' : path;
  const source: AsyncIterable<Buffer> =
    path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 });
  let reader: LineReader | CaptureReader | undefined;
  try {
    for await (const chunk of source) {
      reader ??= readerFor(file, chunk);
      yield reader.read(chunk);
    }
    if (reader) yield reader.end();
  } catch (error) {
    if (!(error instanceof Refusal || 'syscall' in (error as Error))) throw error;
    yield { bytes: 0, arrivals: [], faults: [{ origin: { file }, reason: explain(error as Error) }] };
  }
}

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ENOENT') return 'there is no such file';
  return code === 'EISDIR' ? 'this is a folder; a GTFS plan goes after --plan' : message;
}

function readerFor(file: string, start: Buffer): LineReader | CaptureReader {
  if (looksLikeFeed(start)) return new CaptureReader();
  const signature = start.toString('latin1', 0, 8);
  if (signature.startsWith('PK')) throw new Refusal('this is a zip file; a GTFS plan goes after --plan');
  if (signature.startsWith('\x1f\x8b')) throw new Refusal('this is a gzip file; unpack it first');
  return new LineReader(file, getBOMEncoding(start) ?? 'utf-8');
}

class CaptureReader {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  read(chunk: Buffer): FilePart {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_FEED_BYTES)
      throw new Refusal(`a capture may be ${MAX_FEED_BYTES / 1e6} MB at most`);
    this.#chunks.push(chunk);
    return { bytes: chunk.length, arrivals: [], faults: [] };
  }

  end(): FilePart {
    return { bytes: 0, arrivals: [], faults: [], capture: Buffer.concat(this.#chunks) };
  }
}

class LineReader {
  readonly #file: string;
  readonly #decoder: InstanceType<typeof TextDecoder>;
  #unfinished = '';
  #line = 0;

  constructor(file: string, encoding: string) {
    this.#file = file;
    this.#decoder = new TextDecoder(encoding);
  }

  read(chunk: Buffer): FilePart {
    const lines = this.#decoder.decode(chunk, { stream: true }).split(/\r\n|\n|\r(?!$)/);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    if (this.#unfinished.length > MAX_LINE_CHARACTERS) {
      throw new Refusal(
        `line ${this.#line + lines.length + 1} is over ${MAX_LINE_CHARACTERS / 1e6} million characters`,
      );
    }
    return this.#parse(lines, chunk.length);
  }

  end(): FilePart {
    return this.#parse([this.#unfinished + this.#decoder.decode()], 0);
  }

  #parse(lines: readonly string[], bytes: number): FilePart {
    const arrivals: Arrival[] = [];
    const faults: Fault[] = [];
    for (const written of lines) {
      const origin = { file: this.#file, line: ++this.#line };
      const text = written.trim();
      if (text === '') continue;
      if (origin.line === 1 && (text === '[' || text === '{')) {
        throw new Refusal('this is indented JSON; put each event on one line of its own (JSON Lines)');
      }
      try {
        if (text.includes('\uFFFD')) throw new Refusal('the text is not UTF-8; save the file as UTF-8');
        for (const event of readJson(text)) arrivals.push({ event, origin });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push({ origin, reason: error.message });
      }
    }
    return { bytes, arrivals, faults };
  }
}
