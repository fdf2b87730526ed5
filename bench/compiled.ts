import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

/**
 * Runs `programs/NAME.ts` in a process of its own, compiled as the product is. It gets its input as JSON in its
 * first argument, and prints its answer as JSON.
 */
export async function runCompiled<Answer>(name: string, input: unknown): Promise<Answer> {
  const program = join(import.meta.dirname, '../.cache/bench/bench/programs', `${name}.js`);
  const { stdout } = await promisify(execFile)(process.execPath, [program, JSON.stringify(input)], {
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(stdout || 'null');
}
