import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './until.ts';

/** The settings of whoever runs the suite must not reach the service. */
const ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('OMLOOP_')));

/** `omloop serve` as a child process, which can be killed and started again. */
export class Service {
  /** Known while it listens. */
  url: string | undefined;
  /** It has been told to stop, and not been started again. */
  stopping = false;
  readonly #args: string[];
  #child: ChildProcess | undefined;
  #output = '';

  constructor(program: string, flags: string[], preload?: string) {
    // Nothing is forgotten during a trial, so the journal is whole and sweeps change no fact.
    const fixed = ['--port', '0', '--clock', 'events', '--retention', '7776000'];
    this.#args = [...(preload ? ['--import', preload] : []), program, 'serve', ...fixed, ...flags];
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  start(): void {
    const child = spawn(process.execPath, this.#args, { env: ENV, stdio: ['ignore', 'pipe', 'pipe'] });
    const orphaned = (): boolean => child.kill('SIGKILL');
    process.once('exit', orphaned);
    child.once('exit', () => process.off('exit', orphaned));
    this.#child = child;
    this.#output = '';
    this.stopping = false;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        this.#output = (this.#output + text).slice(-4000);
        if (this.#child === child) this.url ??= /listening on (http:[^"]+)"/.exec(this.#output)?.[1];
      });
    }
  }

  async kill(): Promise<void> {
    const child = this.#child;
    this.#child = this.url = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    this.#child.kill(signal);
  }

  /** Gives its exit code. */
  async stop(): Promise<number | null> {
    const child = this.#child;
    this.stopping = true;
    child.kill('SIGTERM');
    const [code] = await once(child, 'exit');
    this.#child = this.url = undefined;
    return code;
  }

  /** No fault may end the service, so this throws if it has ended by itself. */
  assertAlive(): void {
    const end = this.#child?.exitCode ?? this.#child?.signalCode ?? null;
    if (end !== null) throw new Error(`the service ended by itself (${end}):\n${this.#output}`);
  }

  listening(): Promise<string> {
    return until('the service to listen', () => {
      this.assertAlive();
      return this.url;
    });
  }

  async get(path: string) {
    const ask = async (): Promise<Response> => fetch((await this.listening()) + path);
    // A service that is ending stops answering a moment before it exits, which says more.
    const response = await ask().catch(() => sleep(2000).then(ask));
    return { status: response.status, body: await response.json() };
  }

  async ready(role: 'leader' | 'follower' | 'any' = 'leader'): Promise<void> {
    let reasons: string[] = [];
    await until(`readiness as ${role}`, async () => {
      const { status, body } = await this.get('/health/ready');
      reasons = body.reasons;
      return status === 200 && [body.role, 'any'].includes(role);
    }).catch((error) => {
      throw new Error(`${error.message} ${reasons}`);
    });
  }
}
