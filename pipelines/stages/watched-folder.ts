import type { Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pause } from '../pause.ts';
import type { Reading, Source } from './contracts.ts';
import { chooseFiles } from './file-choice.ts';
import { GZIP_NAME } from './file-lines.ts';
import { type FilePositions, readFile, stampOf } from './file-reader.ts';
import { type FileOptions, filesIn, PATIENCE } from './files.ts';

/** The lines of the files that are in a folder or come into it, and those that are added to them. It changes no file. */
export function watchedFolder(path: string, { match, settleSeconds = 2 }: FileOptions = {}): Source<string> {
  const folder = resolve(path);
  const settleMilliseconds = settleSeconds * 1000;
  return {
    name: `folder ${folder}`,
    async *read(reading) {
      const position: FilePositions = (reading.position as FilePositions | undefined) ?? new Map();
      const named = new Set<string | undefined>();
      const nameOnce: Reading['setAside'] = (fault) => {
        if (!named.has(fault.origin)) reading.setAside(fault);
        named.add(fault.origin);
      };
      let since = new Map<string, number>();
      // Looking, unlike the system's notices, also works on a network share.
      for (; !reading.signal.aborted; await pause(Math.min(1000, settleMilliseconds / 2), reading.signal)) {
        const chosen = await chooseFiles(await filesIn(folder, nameOnce), match, position, nameOnce);
        const now = performance.now();
        const changed = [...chosen].flatMap(([file, stats]) =>
          stats && position.get(file)?.stamp !== stampOf(stats) ? [[file, stats] as const] : [],
        );
        since = new Map(changed.map(([, stats]) => [stampOf(stats), since.get(stampOf(stats)) ?? now]));
        for (const [file, stats] of changed) {
          const quiet = now - (since.get(stampOf(stats)) ?? now);
          if (quiet < settleMilliseconds) continue;
          if (quiet < PATIENCE * settleMilliseconds && !(await endsInLineEnd(file, stats))) continue;
          // Files come in no order of time, so no window closes until all that are ready have been read.
          for await (const batch of readFile(file, stats, position, reading, nameOnce))
            yield { ...batch, behind: () => [folder] };
        }
        yield { records: [] };
      }
    },
  };
}

async function endsInLineEnd(path: string, { size }: Stats): Promise<boolean> {
  if (size === 0 || GZIP_NAME.test(path)) return true;
  try {
    await using file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(2), 0, 2, Math.max(0, size - 2));
    return /[\r\n]\0?$/.test(buffer.toString('latin1'));
  } catch {
    return true;
  }
}
