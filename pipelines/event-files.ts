import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Refusal } from '../domain/refusal.ts';
import type { Arrival, Origin } from '../domain/round.ts';
import { readJson } from './decode.ts';
import { looksLikeFeed, MAX_FEED_BYTES } from './gtfs-realtime/capture.ts';
import { MessageReader } from './infoplus/message-reader.ts';
import { isUnreadable, LineSplitter, NOT_UTF8, reasonOf, unpacked } from './text-files.ts';

export interface Fault {
  readonly origin: Origin;
  readonly reason: string;
}

/** A stretch of a file of JSON Lines or InfoPlus messages, or the whole of a GTFS-Realtime capture. */
export interface FilePart {
  /** As on disk, and once unzipped. */
  readonly bytes: number;
  readonly unzippedBytes: number;
  readonly arrivals: readonly Arrival[];
  readonly faults: readonly Fault[];
  readonly capture?: Uint8Array;
}

export type Content = Omit<FilePart, 'bytes' | 'unzippedBytes'>;

interface Reader {
  read(chunk: Buffer): Content;
  end(): Content;
}

/** Reads a file, or standard input for `-`, a part at a time. What cannot be read comes as a fault. */
export async function* readEventFile(path: string): AsyncGenerator<FilePart> {
  const file = path === '-' ? 'standard input' : path;
  const source: AsyncIterable<Buffer> =
    path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 1 << 18 });
  let reader: Reader | undefined;
  let bytes = 0;
  const counted = (part: Content, unzippedBytes: number): FilePart => {
    const whole = { ...part, bytes, unzippedBytes };
    bytes = 0;
    return whole;
  };
  try {
    for await (const chunk of unpacked(source, (size) => (bytes += size))) {
      reader ??= readerFor(file, chunk);
      yield counted(reader.read(chunk), chunk.length);
    }
    if (reader) yield counted(reader.end(), 0);
    // No lines are valid JSON Lines, but a message or a capture of no bytes is a failed download.
    else if (/\.(xml|pb)(\.gz)?$/i.test(file)) throw new Refusal('the file is empty');
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    yield {
      bytes: 0,
      unzippedBytes: 0,
      arrivals: [],
      faults: [{ origin: { file }, reason: explain(error) }],
    };
  }
}

function explain(error: NodeJS.ErrnoException): string {
  return error.code === 'EISDIR' ? 'this is a folder; a GTFS plan goes after --plan' : reasonOf(error);
}

function readerFor(file: string, start: Buffer): Reader {
  if (looksLikeFeed(start)) return new CaptureReader();
  const signature = start.toString('latin1', 0, 8);
  if (signature.startsWith('PK')) throw new Refusal('this is a zip file; a GTFS plan goes after --plan');
  const encoding = getBOMEncoding(start) ?? 'utf-8';
  const isXml = /^\s*</.test(new TextDecoder(encoding).decode(start.subarray(0, 1000)));
  return isXml ? new MessageReader(file, encoding) : new LineReader(file, encoding);
}

class CaptureReader {
  readonly #chunks: Buffer[] = [];
  #bytes = 0;

  read(chunk: Buffer): Content {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_FEED_BYTES)
      throw new Refusal(`a capture may be ${MAX_FEED_BYTES / 1e6} MB at most`);
    this.#chunks.push(chunk);
    return { arrivals: [], faults: [] };
  }

  end(): Content {
    return { arrivals: [], faults: [], capture: Buffer.concat(this.#chunks) };
  }
}

class LineReader {
  readonly #file: string;
  readonly #splitter: LineSplitter;
  #line = 0;

  constructor(file: string, encoding: string) {
    this.#file = file;
    this.#splitter = new LineSplitter(encoding);
  }

  read(chunk: Buffer): Content {
    return this.#parse(this.#splitter.split(chunk));
  }

  end(): Content {
    return this.#parse([this.#splitter.end()]);
  }

  #parse(lines: readonly string[]): Content {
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
        if (text.includes('\uFFFD')) throw new Refusal(NOT_UTF8);
        for (const event of readJson(text)) arrivals.push({ event, origin });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push({ origin, reason: error.message });
      }
    }
    return { arrivals, faults };
  }
}
