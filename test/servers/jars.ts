import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const CACHE = join(import.meta.dirname, '../../.cache/java');

/** Gives the folder with the jars that a pom names. It needs Maven on first use. */
export function fetchJars(name: string, pom: string): Promise<string> {
  const goal = ['--batch-mode', '--quiet', '--file', pom, 'dependency:copy-dependencies'];
  return madeOnce(`${name}-jars`, [pom], (into) => {
    console.error(`Fetching the jars of ${name} with Maven into ${CACHE}`);
    return promisify(execFile)('mvn', [...goal, '-DincludeScope=runtime', `-DoutputDirectory=${into}`]);
  });
}

/** Gives a folder that `make` has filled, now or earlier for these very files. */
export async function madeOnce(
  name: string,
  inputs: readonly string[],
  make: (into: string) => Promise<unknown>,
): Promise<string> {
  const contents = Buffer.concat(await Promise.all(inputs.map((file) => readFile(file))));
  const made = join(CACHE, `${name}-${hash('sha256', contents).slice(0, 12)}`);
  if (existsSync(made)) return made;
  // Work that was cut short must not pass for whole.
  const partial = `${made}.${process.pid}`;
  await make(partial).catch((error) => {
    throw new Error(`${name} needs Maven and JDK 25: ${error.message}${error.stdout ?? ''}`);
  });
  if (existsSync(made)) await rm(partial, { recursive: true });
  else await rename(partial, made);
  return made;
}
