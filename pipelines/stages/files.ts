import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Refusal } from '../../domain/refusal.ts';
import type { Seconds } from '../../domain/time.ts';
import { pause } from '../pause.ts';
import { reasonOf } from '../text-files.ts';
import type { Reading, Source } from './contracts.ts';
import { chooseFiles } from './file-choice.ts';
import { type FilePositions, readFile, stampOf } from './file-reader.ts';

export interface FileOptions {
  /** Which names to take from a folder, as in `*.{txt,log}`, in any letter case. By default, all. */
  readonly match?: string;
  /** A file is taken to be whole when it has not changed for this long. 2 by default. */
  readonly settleSeconds?: Seconds;
}

/** Hidden files, and those that editors and downloads write before they give them their name. */
const PASSING = /^\.|^~\$|~$|\.(tmp|part|partial|crdownload|filepart)$/i;
/** A writer that paused in the middle of a line is waited for this many times as long, and so is one that goes on. */
export const PATIENCE = 5;

/** The lines of a file, or of all files in a folder and its folders. They may be gzipped. */
export function files(path: string, { match, settleSeconds = 2 }: FileOptions = {}): Source<string> {
  const parts = async (reading: Reading): Promise<string[]> => {
    const stats = await stat(path).catch(refuse(path));
    const isFolder = stats.isDirectory();
    const all = isFolder ? await filesIn(resolve(path), reading.setAside) : [resolve(path)];
    const position = (reading.position as FilePositions | undefined) ?? new Map();
    return [...(await chooseFiles(all, isFolder ? match : undefined, position, reading.setAside)).keys()];
  };
  return {
    name: `files ${resolve(path)}`,
    finite: true,
    parts,
    async *read(reading) {
      const position = (reading.position as FilePositions | undefined) ?? new Map();
      for (const file of reading.parts ?? (await parts(reading))) {
        const stats = await settled(file, settleSeconds * 1000, reading.signal).catch((error) =>
          reading.setAside({ origin: file, reason: reasonOf(error) }),
        );
        if (reading.signal.aborted) return;
        if (stats && position.get(file)?.stamp !== stampOf(stats))
          yield* readFile(file, stats, position, reading);
      }
    },
  };
}

export async function filesIn(folder: string, setAside: Reading['setAside']): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(refuse(folder))) {
    const path = join(folder, entry.name);
    if (PASSING.test(entry.name)) continue;
    if (entry.isDirectory()) {
      const inner = filesIn(path, setAside).catch(({ message }) =>
        setAside({ origin: path, reason: message }),
      );
      for (const file of (await inner) ?? []) found.push(file);
    } else found.push(path);
  }
  return found.sort();
}

async function settled(path: string, milliseconds: number, signal: AbortSignal): Promise<Stats> {
  let stats = await stat(path);
  if (!stats.isFile()) throw new Refusal('it is not an ordinary file');
  let wait = Math.min(milliseconds, stats.ctimeMs + milliseconds - Date.now());
  for (let tries = 0; wait > 0 && !signal.aborted; tries++) {
    if (tries === PATIENCE) throw new Refusal('it is still being written');
    await pause(wait, signal);
    const before = stampOf(stats);
    stats = await stat(path);
    wait = stampOf(stats) === before ? 0 : milliseconds;
  }
  return stats;
}

function refuse(path: string): (error: Error) => never {
  return (error) => {
    throw new Refusal(`cannot read ${path}: ${reasonOf(error)}`);
  };
}
