import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { eventually } from '../servers/witness.ts';
import { clientOf } from '../service/client.ts';

export const ROOT = join(import.meta.dirname, '../..');

/** The settings of whoever runs the tests must not reach the commands. */
export const PLAIN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('OMLOOP_')),
);

/** Runs a program as a child process, which does not outlast the test. */
export function commandLine([program, ...leading]: string[], { cwd = ROOT, env = PLAIN_ENV } = {}) {
  function start(args: string[], input: string | Uint8Array = '') {
    const child = spawn(program, [...leading, ...args], { cwd, env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    child.stdin.on('error', () => {}).end(input);
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const stop = (signal: NodeJS.Signals) => {
      child.kill(signal);
      return ended;
    };
    onTestFinished(async () => void (await stop('SIGKILL')));
    return { child, output, ended, stop };
  }

  return {
    start,
    run: (args: string[], input?: string | Uint8Array) => start(args, input).ended,

    /** Starts `serve` or `demo`, and resolves once it has printed its address and is ready. */
    async serve(args: string[], port = '0') {
      const { child, output, stop } = start([...args, '--port', port]);
      const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout)?.[0];
      await eventually(() => expect(address() ?? child.exitCode ?? child.signalCode).not.toBeNull());
      expect(address(), output.stderr).toBeDefined();
      const client = clientOf(address());
      await client.ready();
      return { ...client, output, stop };
    },
  };
}

export const fromSource = commandLine([process.execPath, 'src/cli/main.ts']);
export const built = commandLine([process.execPath, 'dist/src/cli/main.js']);
