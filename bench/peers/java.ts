import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { CACHE } from '../service.ts';

const run = promisify(execFile);

/** Hazelcast's flags for any JVM that embeds it, with settings that keep it on loopback and stop it phoning home. */
export const HAZELCAST_FLAGS: readonly string[] = [
  `@${join(import.meta.dirname, 'hazelcast.args')}`,
  `-Dhazelcast.config=${join(import.meta.dirname, 'hazelcast.yaml')}`,
];

/**
 * Fetches the jars that `PEER/pom.xml` names and compiles `PEER/*.java`, unless that was done for these very files.
 * Gives the arguments for `java` that put both on the class path. It needs Maven and JDK 17.
 */
export async function installJava(peer: string): Promise<string[]> {
  const folder = join(import.meta.dirname, peer);
  const pom = join(folder, 'pom.xml');
  const sources = (await readdir(folder))
    .filter((file) => file.endsWith('.java'))
    .map((file) => join(folder, file));
  const goal = ['--batch-mode', '--quiet', '--file', pom, 'dependency:copy-dependencies'];
  const jars = await madeOnce(`${peer}-jars`, [pom], (into) =>
    run('mvn', [...goal, '-DincludeScope=runtime', `-DoutputDirectory=${into}`]),
  );
  const classes = await madeOnce(`${peer}-classes`, [pom, ...sources], (into) =>
    run('javac', ['-proc:none', '-cp', join(jars, '*'), '-d', into, ...sources]),
  );
  return ['-cp', [classes, join(jars, '*')].join(delimiter)];
}

/** Runs a peer's program, as `[...flags, MainClass, ...arguments]`. The last line that it prints is its answer, as JSON. */
export async function runJava<Answer>(peer: string, command: readonly string[]): Promise<Answer> {
  const { stdout } = await run('java', [...(await installJava(peer)), ...command], { maxBuffer: 2 ** 28 });
  return JSON.parse(stdout.trimEnd().split('\n').at(-1) as string);
}

async function madeOnce(
  name: string,
  inputs: readonly string[],
  make: (into: string) => Promise<unknown>,
): Promise<string> {
  const contents = Buffer.concat(await Promise.all(inputs.map((file) => readFile(file))));
  const made = join(CACHE, 'peers', `${name}-${hash('sha256', contents).slice(0, 12)}`);
  if (existsSync(made)) return made;
  // Work that was cut short must not pass for whole.
  const partial = `${made}.${process.pid}`;
  await make(partial).catch((error) => {
    throw new Error(`${name} needs Maven and JDK 17: ${error.message}${error.stdout ?? ''}`);
  });
  if (existsSync(made)) await rm(partial, { recursive: true });
  else await rename(partial, made);
  return made;
}
