import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { fetchJars, madeOnce } from '../../test/servers/jars.ts';

export { HAZELCAST_FLAGS } from '../../test/servers/hazelcast.ts';

const run = promisify(execFile);

/**
 * Fetches the jars that `PEER/pom.xml` names and compiles `PEER/*.java`, unless that was done for these very files.
 * Gives the arguments for `java` that put both on the class path. It needs Maven and JDK 25.
 */
export async function installJava(peer: string): Promise<string[]> {
  const folder = join(import.meta.dirname, peer);
  const pom = join(folder, 'pom.xml');
  const sources = (await readdir(folder))
    .filter((file) => file.endsWith('.java'))
    .map((file) => join(folder, file));
  const jars = await fetchJars(peer, pom);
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
