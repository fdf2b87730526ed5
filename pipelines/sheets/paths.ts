import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Also the formats that are refused, so that they get a message that fits. */
export const isSheetFile = (path: string): boolean => /\.(csv|tsv|tab|xls[xmb]?|ods)$/i.test(path);

/** The files themselves, and the spreadsheets in the folders, without the lock files of open ones. */
export async function sheetFilesIn(paths: readonly string[]): Promise<string[]> {
  const lists = paths.map((path) =>
    readdir(path).then(
      (names) =>
        names
          .filter((name) => isSheetFile(name) && !/^[.~]/.test(name))
          .sort()
          .map((name) => join(path, name)),
      () => [path],
    ),
  );
  return [...new Set((await Promise.all(lists)).flat())];
}
