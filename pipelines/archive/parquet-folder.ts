import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { mkdir, open, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { list, nameOf, namesIn, overlap, type ParquetFile, receiptOf, type Span } from './parquet-files.ts';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

/** A partial file that is this old has no writer any more. */
const ABANDONED_MILLISECONDS = 3_600_000;

/** Changes one network's folder, so that every process sees each change whole or not at all. */
export class ParquetFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  days(): string[] {
    return namesIn(this.path).flatMap((name) => /^day=(\d{4}-\d\d-\d\d)$/.exec(name)?.[1] ?? []);
  }

  /**
   * Has a file written, and puts it in a partition unless that has gained another in its span meanwhile. It is
   * durable after `sync`.
   */
  async add(
    partition: string,
    span: Span,
    replaces: readonly ParquetFile[],
    write: (path: string) => Promise<unknown>,
  ): Promise<void> {
    const partial = this.#partial();
    await mkdir(this.path, PRIVATE_FOLDER);
    try {
      await writeFile(partial, '', { mode: 0o600 });
      await write(partial);
      await sync(partial);
      this.#alone(() => {
        const there = list(partition).current.filter((file) => overlap(file, span));
        if (there.map(nameOf).join() !== replaces.map(nameOf).join()) return;
        mkdirSync(partition, PRIVATE_FOLDER);
        const path = join(partition, nameOf(span));
        renameSync(partial, path);
        writeFileSync(receiptOf(path), '', { mode: 0o600 });
      });
    } finally {
      await rm(partial, { force: true });
    }
  }

  /** Makes a partition's files durable, whichever process put them there, with the folders that lead to them. */
  async sync(partition: string): Promise<void> {
    if (process.platform === 'win32') return;
    await Promise.all([partition, dirname(partition), this.path, dirname(this.path)].map(sync));
  }

  async drop(day: string): Promise<void> {
    const partial = this.#partial();
    this.#alone(() => {
      if (this.days().includes(day)) renameSync(join(this.path, `day=${day}`), partial);
    });
    await rm(partial, { recursive: true, force: true });
  }

  /** Removes what killed processes have left. */
  async sweep(): Promise<void> {
    for (const name of namesIn(this.path).filter((each) => /^\.[\da-f-]{36}\.partial$/.test(each))) {
      const path = join(this.path, name);
      const stats = await stat(path).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS)
        await rm(path, { recursive: true, force: true });
    }
  }

  #partial(): string {
    return join(this.path, `.${randomUUID()}.partial`);
  }

  /** Node has no file locks of its own. The system frees this one when its holder dies. */
  #alone(work: () => void): void {
    const lock = new Sqlite(join(this.path, '.lock'), { timeout: 10_000 });
    try {
      lock.exec('BEGIN EXCLUSIVE');
      work();
    } finally {
      lock.close();
    }
  }
}

async function sync(path: string): Promise<void> {
  await using file = await open(path, process.platform === 'win32' ? 'r+' : 'r');
  await file.sync();
}
