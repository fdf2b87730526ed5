import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../domain/refusal.ts';
import type { Row } from '../../mapstore/database.ts';
import { asCell, csvLines, csvOf } from '../csv.ts';

export const PAGE = 'report.html';

/** Where the files of a report on some days go. */
export function folderOf(out: string, network: string, days: readonly string[]): string {
  return join(out, network, [...new Set([days[0], days.at(-1)])].join('_'));
}

export class Csv {
  readonly #parts: Buffer[];

  constructor(columns: readonly string[]) {
    this.#parts = [Buffer.from(csvOf(columns, []))];
  }

  /** The day goes in front of each row. */
  add(day: string, rows: readonly Row[]): void {
    this.#parts.push(Buffer.from(csvLines(rows.map((row) => [day, ...row.map(asCell)]))));
  }

  bytes(): Buffer {
    return Buffer.concat(this.#parts);
  }
}

/** The file appears whole, and is not touched if it has these bytes already. */
export async function putFile(folder: string, name: string, bytes: Buffer): Promise<void> {
  const path = join(folder, name);
  if ((await readFile(path).catch(() => undefined))?.equals(bytes)) return;
  const partial = join(folder, `.${randomUUID()}.partial`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(partial, bytes, { flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new Refusal(`cannot write ${path}: ${(error as Error).message}`);
  }
}
