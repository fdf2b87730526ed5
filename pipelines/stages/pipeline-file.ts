import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Refusal } from '../../domain/refusal.ts';
import type { RunOptions, Summary } from './contracts.ts';
import type { Pipeline } from './pipeline.ts';
import { run } from './run.ts';
import { inThreads } from './threads.ts';

/** The default export of a module. */
export async function loadPipeline(path: string): Promise<Pipeline> {
  await access(path).catch(() => {
    throw new Refusal(`${path}: there is no such file`);
  });
  const { default: pipeline } = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new Refusal(`${path}: cannot load this pipeline: ${error.message}`);
  });
  if (!pipeline?.source?.read || !pipeline.sink?.open)
    throw new Refusal(`${path}: its default export is not a pipeline, as in from(source).to(sink)`);
  return pipeline;
}

/**
 * Runs the pipeline that a module exports. With `threads`, each loads the module and takes whole files through the
 * stages up to the first aggregate, whose states are then merged.
 */
export async function runFile(
  path: string,
  { threads = 1, ...options }: RunOptions & { readonly threads?: number } = {},
): Promise<Summary> {
  const pipeline = await loadPipeline(path);
  return run(pipeline, options, threads === 1 ? undefined : inThreads(pipeline, resolve(path), threads));
}
