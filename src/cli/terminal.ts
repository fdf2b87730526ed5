import { stat } from 'node:fs/promises';
import { SingleBar } from 'cli-progress';
import Table from 'cli-table3';
import type { Origin } from '../../domain/round.ts';

export type Flags = Readonly<Record<string, string | undefined>>;

/** Users' text must not move the cursor, or set the colours, of a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

const NO_LINES = Object.fromEntries(
  ['top', 'bottom', 'left', 'right', 'mid']
    .flatMap((side) => [side, `${side}-mid`, `${side}-left`, `${side}-right`])
    .map((name) => [name, '']),
);

/** Aligned columns. With `wrapLast`, the last one wraps to the width of the terminal. */
export function table(
  head: readonly string[],
  rows: readonly (readonly string[])[],
  wrapLast = false,
): string {
  const widths = head.map((name, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), name.length),
  );
  const room =
    (process.stdout.columns ?? Infinity) - widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  const wraps = wrapLast && room >= 30 && room < (widths.at(-1) ?? 0);
  const made = new Table({
    head: [...head],
    chars: { ...NO_LINES, middle: '  ' },
    style: { head: process.stdout.isTTY ? ['bold'] : [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colWidths: head.map((_, column) => (wraps && column === head.length - 1 ? room - 1 : null)),
    wordWrap: wraps,
  });
  for (const row of rows) made.push(row.map(printable));
  return `${made.toString().replace(/ +$/gm, '')}\n`;
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

/** Work that is over sooner than this shows no bar. */
const QUIET_MILLISECONDS = 300;

/** A progress bar on standard error, where that is a terminal. */
export class Progress {
  readonly #started = performance.now();
  #bar: SingleBar | undefined;

  /** With no `total`, it counts. */
  show(label: string, done: number, total?: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#started < QUIET_MILLISECONDS) return;
    if (!this.#bar) {
      const format = total ? '{label} [{bar}] {percentage}%' : '{label}: {value}';
      this.#bar = new SingleBar({ format, clearOnComplete: true, linewrap: true });
      this.#bar.start(total ?? Infinity, done, { label });
    }
    this.#bar.setTotal(total ?? Infinity);
    this.#bar.update(done, { label });
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  /** Writes a line on standard error, led by its file and line. */
  warn(origin: Origin | undefined, text: string): void {
    this.clear();
    const place = [origin?.file, origin?.line].filter((part) => part !== undefined).join(':');
    process.stderr.write(`${printable(place ? `${place}: ${text}` : text)}\n`);
  }
}

/** The size of some files, unless one is a pipe. */
export async function totalBytes(files: readonly string[]): Promise<number | undefined> {
  const sizes = await Promise.all(files.map(async (file) => (await stat(file).catch(() => undefined))?.size));
  return sizes.every((size) => size !== undefined)
    ? sizes.reduce((sum, size) => sum + size, 0) || undefined
    : undefined;
}
