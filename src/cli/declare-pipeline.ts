import { HOSTING_OPTIONS, KAFKA_OPTIONS, STORE_OPTIONS } from '../options.ts';
import { CONFIG, command } from './declare.ts';

/** Those of the service's options that a pipeline shares. */
export const PIPELINE_OPTIONS = { ...STORE_OPTIONS, ...KAFKA_OPTIONS, logLevel: HOSTING_OPTIONS.logLevel };

export function declarePipeline(): void {
  command(
    'pipeline <run|graph> <file>',
    "run the pipeline that a module exports, or print its graph in Graphviz's DOT",
    {
      checkpoint: {
        flag: '--checkpoint <file>',
        help: 'where it keeps its place, or off (default: in the data folder, by the name of the module)',
      },
      threads: { flag: '--threads <n>', help: 'how many threads share a folder of files (default: 1)' },
      ...PIPELINE_OPTIONS,
      ...CONFIG,
    },
    `Exit code: 0 done or stopped, 1 done with some input set aside, 2 failed.

Examples:
  omloop pipeline run examples/pipelines/word-count.mjs
  omloop pipeline run examples/pipelines/two-topics.mjs --kafka localhost:9092
  omloop pipeline graph examples/pipelines/word-count.mjs | dot -Tsvg > word-count.svg`,
  ).action(async (action, file, flags) => (await import('./pipeline.ts')).pipeline(action, file, flags));
}
