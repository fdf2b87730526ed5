import { mkdir } from 'node:fs/promises';
import { dirname, parse } from 'node:path';
import { Refusal } from '../../domain/refusal.ts';

/** All that a run needs to go on from between two batches. It is kept in V8's format, which later versions read. */
export interface Checkpoint {
  /** The source, the stages with state, and the sink, which those of the next run must match. */
  readonly shape: string;
  readonly position: unknown;
  readonly states: unknown[];
  readonly output: unknown;
}

/** A `pending` checkpoint counts only if the sink's server has committed its output. */
type Slot = 'checkpoint' | 'pending';

/** One run has it at a time. Each write is whole or not at all, also when the power fails. */
export interface CheckpointFile extends Disposable {
  /** The file's name without its extension, by which a server knows the pipeline. */
  readonly name: string;
  get(slot: Slot): Uint8Array | undefined;
  set(slot: Slot, bytes: Uint8Array | null): void;
}

export async function openCheckpointFile(path: string): Promise<CheckpointFile> {
  const { default: Sqlite } = await import('better-sqlite3');
  let file: InstanceType<typeof Sqlite> | undefined;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    file = new Sqlite(path, { timeout: 1000 });
    file.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE');
    if (file.prepare("SELECT 1 FROM sqlite_master WHERE tbl_name <> 'slots'").get())
      throw new Error('it is a database of something else');
    file.exec('CREATE TABLE IF NOT EXISTS slots (slot TEXT PRIMARY KEY, bytes BLOB); COMMIT');
  } catch (error) {
    file?.close();
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === 'SQLITE_BUSY' ? 'another run is using it' : message;
    throw new Refusal(`cannot keep checkpoints in ${path}: ${reason}`);
  }
  const select = file.prepare<[Slot], Uint8Array | null>('SELECT bytes FROM slots WHERE slot = ?').pluck();
  const replace = file.prepare('REPLACE INTO slots VALUES (?, ?)');
  return {
    name: parse(path).name,
    get: (slot) => select.get(slot) ?? undefined,
    set: (slot, bytes) => void replace.run(slot, bytes),
    [Symbol.dispose]: () => void file.close(),
  };
}
