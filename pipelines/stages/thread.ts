import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import type { Fault } from './contracts.ts';
import { loadPipeline } from './pipeline-file.ts';
import { STANDARD_ERROR } from './run.ts';
import { type Job, type Share, takeShare } from './threads.ts';

/** A thread posts its faults, and last its share. */
export type Posted = Fault | Share;

const job: Job = workerData;

function onFault(fault: Fault): void {
  try {
    parentPort?.postMessage(fault);
  } catch {
    parentPort?.postMessage({ ...fault, record: inspect(fault.record) });
  }
}

const reading = { signal: new AbortController().signal, log: STANDARD_ERROR };
parentPort?.postMessage(await takeShare(await loadPipeline(job.path), job, reading, onFault));
