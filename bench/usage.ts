// What Linux says that a process uses.

import { readFile } from 'node:fs/promises';

/** `USER_HZ`, which is the same on every platform that Node runs on. */
const TICKS_PER_SECOND = 100;

/** Resident memory: now, at its peak, or now with each shared page divided among the processes that have it. */
export type Memory = 'VmRSS' | 'VmHWM' | 'Pss';

export async function megabytesOf(pid: number, figure: Memory): Promise<number> {
  const text = await readFile(`/proc/${pid}/${figure === 'Pss' ? 'smaps_rollup' : 'status'}`, 'utf8');
  return (Number(new RegExp(`^${figure}:\\s*(\\d+)`, 'm').exec(text)?.[1]) * 1024) / 1e6;
}

/** Of all its threads so far, in user and in kernel mode. */
export async function cpuSecondsOf(pid: number): Promise<number> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(afterName[11]) + Number(afterName[12])) / TICKS_PER_SECOND;
}

export async function childrenOf(pid: number): Promise<number[]> {
  const pids = await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8');
  return pids.split(' ').filter(Boolean).map(Number);
}

/** The percentage of a core that each process uses while something is done. */
export async function cpuPercentsDuring(
  pids: readonly number[],
  work: () => Promise<unknown>,
): Promise<number[]> {
  const before = await Promise.all(pids.map(cpuSecondsOf));
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const after = await Promise.all(pids.map(cpuSecondsOf));
  return after.map((used, index) => (100 * (used - before[index])) / seconds);
}
