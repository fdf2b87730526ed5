import { stat } from 'node:fs/promises';
import { styleText } from 'node:util';
import { SingleBar } from 'cli-progress';
import widthOf from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Origin } from '../../domain/round.ts';

export type Flags = Readonly<Record<string, string | undefined>>;

/** Users' text must not move the cursor, or set the colours, of a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

const GAP = 2;

/** With less room than this, the terminal's own wrapping reads better. */
const LEAST_WRAPPED_WIDTH = 30;

/** Aligned columns. With `wrapLast`, the last one wraps to the width of the terminal. */
export function table(
  head: readonly string[],
  rows: readonly (readonly string[])[],
  wrapLast = false,
): string {
  const all = [head, ...rows].map((row) => row.map(printable));
  const widths = head
    .slice(0, -1)
    .map((_, column) => GAP + all.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const indent = widths.reduce((sum, width) => sum + width, 0);
  const room = (process.stdout.columns ?? Infinity) - indent;
  const wraps = wrapLast && room >= LEAST_WRAPPED_WIDTH && room < Infinity;
  const lines = all.map((row) => {
    const padded = widths.map((width, column) => row[column] + ' '.repeat(width - widthOf(row[column])));
    const last = row[widths.length] ?? '';
    const wrapped = wraps ? wrapAnsi(last, room - 1, { hard: true }) : last;
    return (padded.join('') + wrapped.replaceAll('\n', `\n${' '.repeat(indent)}`)).trimEnd();
  });
  if (process.stdout.isTTY) lines[0] = styleText('bold', lines[0]);
  return `${lines.join('\n')}\n`;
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
