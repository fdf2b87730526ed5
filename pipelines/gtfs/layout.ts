import Papa from 'papaparse';
import { Refusal } from '../../domain/refusal.ts';
import type { Row } from './row.ts';

export interface Query {
  /** The columns that the file must have. */
  readonly columns: readonly string[];
  readonly optional?: boolean;
  /** Picks rows by one column. Most of a feed is about other days, and those rows are never split. */
  readonly where?: readonly [column: string, wanted: (value: string) => boolean];
}

/** Successive lines that have one key and no quote. */
export interface Alike {
  readonly end: number;
  readonly wanted: boolean;
}

/** How a file's header says that its rows are laid out. */
export class Layout {
  readonly file: string;
  readonly columns: ReadonlyMap<string, number>;
  readonly #width: number;
  readonly #delimiter: string;
  readonly #parser: Papa.Parser;
  readonly #where: Query['where'];
  readonly #alike: RegExp | undefined;

  constructor(file: string, header: string, query: Query) {
    if (header.includes('\r')) throw new Refusal(`${file}: lines must end in LF or CRLF, not in CR alone`);
    if (header.includes('\0')) throw new Refusal(`${file} must be saved as UTF-8 text`);
    const { data, meta } = Papa.parse<string[]>(unpadded(header));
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
    const keyIndex = names.indexOf(query.where?.[0] ?? '');
    this.#alike = keyIndex < 0 ? undefined : linesWithOneKey(meta.delimiter, keyIndex);
  }

  /** The lines like the one at `start`, or nothing where only splitting it can tell whether it is wanted. */
  alike(lines: string, start: number): Alike | undefined {
    if (!this.#where || !this.#alike) return undefined;
    this.#alike.lastIndex = start;
    const key = this.#alike.exec(lines)?.[1];
    return key === undefined ? undefined : { end: this.#alike.lastIndex, wanted: this.#where[1](key.trim()) };
  }

  wants(row: Row): boolean {
    return !this.#where || this.#where[1](row.text(this.#where[0]));
  }

  /** The values of a row, or nothing while a quote is open. */
  split(text: string): string[] | undefined {
    // Most rows have no quote, and setting the parser going for each costs more than the rest of reading.
    const values = text.includes('"') ? this.#unquote(text) : text.split(this.#delimiter);
    if (values && values.length > this.#width && values.slice(this.#width).join('').trim()) {
      throw new Refusal(`has ${values.length} values for ${this.#width} columns; is a comma not quoted?`);
    }
    return values;
  }

  #unquote(text: string): string[] | undefined {
    const { data, errors }: Papa.ParseResult<string[]> = this.#parser.parse(unpadded(text), 0, false);
    if (errors[0]?.code === 'MissingQuotes') return undefined;
    if (errors.length > 0) {
      // Published names hold undoubled quotes. Where the commas alone give the columns, there is no doubt.
      const bare = text.replaceAll('"', '').split(this.#delimiter);
      if (bare.length === this.#width) return bare;
      throw new Refusal('a quote inside a quoted value must be doubled');
    }
    return data[0] ?? [];
  }
}

/** Passes over all the rows of a trip at once, with no text made for any of them. */
function linesWithOneKey(delimiter: string, keyIndex: number): RegExp {
  const comma = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const value = `[^${comma}"\n]*`;
  const line = (key: string): string => `(?:${value}${comma}){${keyIndex}}${key}(?:${comma}[^"\n]*)?\n`;
  return new RegExp(`${line(`(${value})`)}(?:${line('\\1')})*`, 'y');
}

/** To the parser, a quote after a space would be part of the value. */
function unpadded(text: string): string {
  return text.includes(' "') ? text.trim().replace(/, +"/g, ',"') : text.trimEnd();
}
