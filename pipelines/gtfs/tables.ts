import { StringDecoder } from 'node:string_decoder';
import { Refusal } from '../../domain/refusal.ts';
import type { FeedFile, FeedFiles } from './archive.ts';
import { type Alike, Layout, type Query } from './layout.ts';
import { Row } from './row.ts';
import { PRIMARY_KEYS, Supplement } from './supplement.ts';

const MAX_ROW_CHARACTERS = 1_000_000;
const MAX_ROW_LINES = 100;
const MAX_FAULTS = 1000;

/** Of one file, for one day. The reader and the engine hold them all in memory. */
export const MAX_ROWS = 5_000_000;

/** Streams the rows of a feed's files, and collects what was wrong with them. */
export class Tables {
  readonly faults: string[] = [];
  readonly #files: FeedFiles;
  readonly #onRead: (bytes: number) => void;
  readonly #supplements = new Map<string, Supplement>();

  constructor(files: FeedFiles, onRead: (bytes: number) => void = () => {}) {
    this.#files = files;
    this.#onRead = onRead;
  }

  fault(file: string, line: number, cause: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push(`${file} line ${line}: ${cause}`);
    else this.faults[MAX_FAULTS] = `only the first ${MAX_FAULTS} faults are listed`;
  }

  /** Whether a supplement deletes the row with this id, of a file that has been read. */
  deletes(name: string, id: string): boolean {
    return this.#supplements.get(name)?.deletes(id) ?? false;
  }

  /** Reads a file as its TODS supplement leaves it. A {@link Refusal} from `onRow` becomes that row's fault. */
  async read(name: string, query: Query, onRow: (row: Row) => void): Promise<void> {
    const key = PRIMARY_KEYS[name];
    const supplementName = name.replace('.txt', '_supplement.txt');
    if (!key || !this.#files.has(supplementName)) return this.#readFile(name, query, onRow);

    // A supplement may change any other column, so only a key can pick rows beforehand.
    const where = query.where && key.includes(query.where[0]) ? query.where : undefined;
    const supplement = new Supplement(key);
    this.#supplements.set(name, supplement);
    await this.#readFile(supplementName, { columns: [key[0]], where, optional: true }, (row) =>
      supplement.add(row),
    );
    const take = (row: Row | undefined): void => {
      if (!row || (query.where && !query.where[1](row.text(query.where[0])))) return;
      try {
        onRow(row);
      } catch (error) {
        this.#refused(row.file, row.line, error);
      }
    };
    await this.#readFile(name, { ...query, where }, (row) => take(supplement.amend(row)));
    supplement.additions().forEach(take);
  }

  #refused(file: string, line: number, error: unknown): void {
    if (!(error instanceof Refusal)) throw error;
    this.fault(file, line, error.message);
  }

  async #readFile(name: string, query: Query, onRow: (row: Row) => void): Promise<void> {
    const file = this.#files.get(name);
    if (!file && query.optional) return;
    if (!file) throw new Refusal(`${name} is missing`);
    let layout: Layout | undefined;
    let line = 0;
    let rows = 0;
    const counted = (row: Row): void => {
      onRow(row);
      rows++;
    };
    // A row whose quoted value runs on into the next line.
    let held: string[] = [];
    const unclosed = (): Refusal =>
      new Refusal(`${name} line ${line - held.length + 1}: a quote is never closed`);

    for await (const lines of linesOf(name, file, this.#onRead)) {
      let alike: Alike | undefined;
      for (let start = 0, end = 0; start < lines.length; start = end + 1) {
        line++;
        end = lines.indexOf('\n', start);
        if (!alike || start >= alike.end) alike = layout?.alike(lines, start);
        if (alike?.wanted === false && held.length === 0) continue;
        const text = lines.slice(start, end);
        if (!layout) {
          if (text.trim()) layout = new Layout(name, text.trim(), query);
        } else {
          const whole = held.length > 0 ? [...held, text].join('\n') : text;
          if (!this.#take(layout, whole, line - held.length, counted)) held.push(text);
          else if (held.length > 0) held = [];
          if (held.length > MAX_ROW_LINES) throw unclosed();
        }
      }
      if (rows > MAX_ROWS) throw new Refusal(`${name} has over ${MAX_ROWS} rows for one day`);
    }
    if (held.length > 0) throw unclosed();
    if (!layout && !query.optional) throw new Refusal(`${name} is empty`);
  }

  /** Returns false while a quote is open. */
  #take(layout: Layout, text: string, line: number, onRow: (row: Row) => void): boolean {
    try {
      const values = layout.split(text);
      if (!values) return false;
      const row = new Row(layout.file, layout.columns, values, line);
      if (values.some((value) => value.trim()) && layout.wants(row)) onRow(row);
    } catch (error) {
      this.#refused(layout.file, line, error);
    }
    return true;
  }
}

/** Whole lines, many to a text, each with its line feed. */
async function* linesOf(
  name: string,
  file: FeedFile,
  onRead: (bytes: number) => void,
): AsyncGenerator<string> {
  const decoder = new StringDecoder('utf8');
  let rest = '';
  let bytes = 0;
  try {
    for await (const chunk of await file.open()) {
      bytes += chunk.length;
      if (bytes > file.bytes) throw new Error(`it holds more than its stated ${file.bytes} bytes`);
      const text = rest + decoder.write(chunk);
      const end = text.lastIndexOf('\n') + 1;
      rest = text.slice(end);
      if (rest.length > MAX_ROW_CHARACTERS)
        throw new Error(`a line is over ${MAX_ROW_CHARACTERS} characters`);
      yield text.slice(0, end);
      onRead(chunk.length);
    }
  } catch (error) {
    throw new Refusal(`${name} cannot be read: ${(error as Error).message}`);
  }
  yield `${rest}${decoder.end()}\n`;
}
