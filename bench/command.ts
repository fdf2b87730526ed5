import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));

export interface Ran {
  /** From the start of the process to its end. */
  readonly seconds: number;
  readonly output: string;
}

/** Runs a program on Node, and throws if its exit code is over `worstCode`. */
export async function runNode(args: readonly string[], worstCode = 0): Promise<Ran> {
  const started = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  if (code === null || code > worstCode)
    throw new Error(`${args.join(' ')} failed: ${errors.slice(0, 2000)}`);
  return { seconds: (performance.now() - started) / 1000, output };
}

/** Runs the built `omloop`. Its exit code 1 only says that there are conflicts. */
export function runOmloop(args: readonly string[], worstCode = 1): Promise<Ran> {
  return runNode([COMMAND, ...args], worstCode);
}
