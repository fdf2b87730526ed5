import { StringDecoder } from 'node:string_decoder';
import Papa from 'papaparse';
import { Refusal } from '../../domain/refusal.ts';
import type { FeedFile, FeedFiles } from './archive.ts';
import { Row } from './row.ts';

const MAX_ROW_CHARACTERS = 1_000_000;
const MAX_ROW_LINES = 100;
const MAX_FAULTS = 1000;

export interface Query {
  /** The columns that the file must have. */
  readonly columns: readonly string[];
  readonly optional?: boolean;
  /** Picks rows by one column. Most of a feed is about other days, and those rows are never split. */
  readonly where?: readonly [column: string, wanted: (value: string) => boolean];
}

/** Streams the rows of a feed's files, and collects what was wrong with them. */
export class Tables {
  readonly faults: string[] = [];
  readonly #files: FeedFiles;
  readonly #onRead: (bytes: number) => void;

  constructor(files: FeedFiles, onRead: (bytes: number) => void = () => {}) {
    this.#files = files;
    this.#onRead = onRead;
  }

  fault(file: string, line: number, cause: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push(`${file} line ${line}: ${cause}`);
    else this.faults[MAX_FAULTS] = `only the first ${MAX_FAULTS} faults are listed`;
  }

  /** A {@link Refusal} from `onRow` becomes a fault, and costs only that row. */
  async read(name: string, query: Query, onRow: (row: Row) => void): Promise<void> {
    const file = this.#files.get(name);
    if (!file && query.optional) return;
    if (!file) throw new Refusal(`${name} is missing`);
    let layout: Layout | undefined;
    let line = 0;
    // A row whose quoted value runs on into the next line.
    let held: string[] = [];
    const unclosed = (): Refusal =>
      new Refusal(`${name} line ${line - held.length + 1}: a quote is never closed`);

    for await (const lines of linesOf(name, file, this.#onRead)) {
      for (const text of lines) {
        line++;
        if (!layout) {
          if (text.trim()) layout = new Layout(name, text.trim(), query);
        } else if (held.length > 0 || layout.mayWant(text)) {
          held.push(text);
          if (this.#take(layout, held.join('\n'), line - held.length + 1, onRow)) held = [];
          else if (held.length > MAX_ROW_LINES) throw unclosed();
        }
      }
    }
    if (held.length > 0) throw unclosed();
    if (!layout && !query.optional) throw new Refusal(`${name} is empty`);
  }

  /** Returns false while a quote is open. */
  #take(layout: Layout, text: string, line: number, onRow: (row: Row) => void): boolean {
    try {
      const values = layout.split(text);
      if (!values) return false;
      const row = new Row(layout.columns, values, line);
      if (values.some((value) => value.trim()) && layout.wants(row)) onRow(row);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.fault(layout.file, line, error.message);
    }
    return true;
  }
}

/** How a file's header says that its rows are laid out. */
class Layout {
  readonly file: string;
  readonly columns: ReadonlyMap<string, number>;
  readonly #width: number;
  readonly #delimiter: string;
  readonly #parser: Papa.Parser;
  readonly #where: Query['where'];
  readonly #keyIndex: number;

  constructor(file: string, header: string, query: Query) {
    if (header.includes('\r')) throw new Refusal(`${file}: lines must end in LF or CRLF, not in CR alone`);
    if (header.includes('\0')) throw new Refusal(`${file} must be saved as UTF-8 text`);
    const { data, meta } = Papa.parse<string[]>(header);
    const names = data[0].map((name) => name.trim().toLowerCase());
    const missing = query.columns.find((column) => !names.includes(column));
    if (missing) {
      throw new Refusal(
        `${file} has no column ${missing}: it starts with ${JSON.stringify(header.slice(0, 80))}`,
      );
    }
    this.file = file;
    this.columns = new Map(names.map((name, index) => [name, index]));
    this.#width = names.length;
    this.#delimiter = meta.delimiter;
    this.#parser = new Papa.Parser({ delimiter: meta.delimiter, newline: '\n' });
    this.#where = query.where;
    this.#keyIndex = names.indexOf(query.where?.[0] ?? '');
  }

  /** False only for a line that is certainly unwanted. */
  mayWant(line: string): boolean {
    if (!this.#where || this.#keyIndex < 0 || line.includes('"')) return true;
    let start = 0;
    for (let index = 0; index < this.#keyIndex; index++) {
      start = line.indexOf(this.#delimiter, start) + 1;
      if (start === 0) return true;
    }
    const end = line.indexOf(this.#delimiter, start);
    return this.#where[1](line.slice(start, end < 0 ? undefined : end).trim());
  }

  wants(row: Row): boolean {
    return !this.#where || this.#where[1](row.text(this.#where[0]));
  }

  /** The values of a row, or nothing while a quote is open. */
  split(text: string): string[] | undefined {
    const { data, errors }: Papa.ParseResult<string[]> = this.#parser.parse(text.trimEnd(), 0, false);
    if (errors[0]?.code === 'MissingQuotes') return undefined;
    if (errors.length > 0) throw new Refusal('a quote inside a quoted value must be doubled');
    const values = data[0] ?? [];
    if (values.length > this.#width && values.slice(this.#width).join('').trim()) {
      throw new Refusal(`has ${values.length} values for ${this.#width} columns; is a comma not quoted?`);
    }
    return values;
  }
}

async function* linesOf(
  name: string,
  file: FeedFile,
  onRead: (bytes: number) => void,
): AsyncGenerator<string[]> {
  const decoder = new StringDecoder('utf8');
  let rest = '';
  try {
    for await (const chunk of await file.open()) {
      const lines = decoder.write(chunk).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      if (rest.length > MAX_ROW_CHARACTERS)
        throw new Error(`a line is over ${MAX_ROW_CHARACTERS} characters`);
      yield lines;
      onRead(chunk.length);
    }
  } catch (error) {
    throw new Refusal(`${name} cannot be read: ${(error as Error).message}`);
  }
  yield [rest + decoder.end()];
}
