import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../domain/refusal.ts';
import { Chain } from './chain.ts';
import type { Fault, Reading } from './contracts.ts';
import type { Pipeline } from './pipeline.ts';
import type { Reader } from './run.ts';
import type { Posted } from './thread.ts';

const MAX_THREADS = 256;

export interface Job {
  readonly path: string;
  readonly parts: readonly string[];
  /** Shared: the index of the next part that no thread has taken. */
  readonly next: Int32Array;
  readonly position: Map<string, unknown>;
}

/** What one thread made of the parts that it took. */
export interface Share {
  readonly read: number;
  readonly states: unknown[];
  readonly positions: [part: string, position: unknown][];
}

/** All the input is then one step, with no checkpoint inside it. */
export function inThreads(pipeline: Pipeline, path: string, threads: number): Reader {
  const { source, stages } = pipeline;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS)
    throw new Refusal(`the number of threads must be 1 to ${MAX_THREADS}`);
  if (!source.parts || !stages.find(({ shape }) => shape)?.mergeable)
    throw new Refusal('threads can share only files, and only up to an aggregate that has merge');

  return async function* (reading, { chain, summary, onFault }) {
    const parts = (await source.parts?.(reading)) ?? [];
    const position = (reading.position as Job['position'] | undefined) ?? new Map();
    const job: Job = { path, parts, next: new Int32Array(new SharedArrayBuffer(4)), position };
    const failed = new AbortController();
    const signal = AbortSignal.any([reading.signal, failed.signal]);
    const others = Array.from({ length: Math.min(threads, parts.length) - 1 }, () =>
      inWorker(job, signal, onFault),
    );
    try {
      const shares = await Promise.all([
        takeShare(pipeline, job, { ...reading, signal }, onFault),
        ...others,
      ]);
      if (signal.aborted) return;
      for (const share of shares as Share[]) {
        summary.read += share.read;
        chain.absorb(share.states);
        for (const [part, reached] of share.positions) position.set(part, reached);
      }
    } finally {
      failed.abort();
    }
    yield { records: [], position };
  };
}

export async function takeShare(
  { source, stages }: Pipeline,
  job: Job,
  { signal, log }: Pick<Reading, 'signal' | 'log'>,
  onFault: (fault: Fault) => void,
): Promise<Share> {
  const chain = new Chain(stages.slice(0, stages.findIndex(({ shape }) => shape) + 1), true, onFault);
  const position = new Map(job.position);
  const taken: string[] = [];
  function* parts(): Iterable<string> {
    for (
      let index = Atomics.add(job.next, 0, 1);
      index < job.parts.length;
      index = Atomics.add(job.next, 0, 1)
    ) {
      taken.push(job.parts[index]);
      yield job.parts[index];
    }
  }
  const setAside: Reading['setAside'] = (fault) => onFault({ stage: source.name, ...fault });
  let read = 0;
  for await (const batch of source.read({ position, parts: parts(), signal, log, setAside })) {
    if (signal.aborted) break;
    read += batch.records.length;
    chain.pass(batch);
  }
  const reached = taken.filter((part) => position.has(part));
  return { read, states: chain.save(), positions: reached.map((part) => [part, position.get(part)]) };
}

function inWorker(
  job: Job,
  signal: AbortSignal,
  onFault: (fault: Fault) => void,
): Promise<Share | undefined> {
  const worker = new Worker(new URL(`thread${extname(import.meta.url)}`, import.meta.url), {
    workerData: job,
  });
  signal.addEventListener('abort', () => void worker.terminate());
  return new Promise((resolve, reject) => {
    worker.on('message', (message: Posted) => ('states' in message ? resolve(message) : onFault(message)));
    worker.on('error', reject);
    worker.on('exit', () =>
      signal.aborted ? resolve(undefined) : reject(new Error('a thread ended early')),
    );
  });
}
