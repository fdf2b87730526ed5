import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { inspect } from 'node:util';
import { destination, type Logger } from 'pino';
import { Refusal } from '../../domain/refusal.ts';
import type { Fault } from '../../pipelines/stages/index.ts';
import { loadPipeline, runFile } from '../../pipelines/stages/pipeline-file.ts';
import { loadConfig, storeUrl } from '../config.ts';
import { kafkaSettings } from '../kafka-settings.ts';
import { openLog } from '../log.ts';
import { PIPELINE_OPTIONS } from './declare-pipeline.ts';
import { count, type Flags, printable } from './terminal.ts';

/** The rest are only in their file. */
const LOGGED_FAULTS = 100;

export async function pipeline(action: string, file: string, flags: Flags): Promise<void> {
  if (action === 'graph') process.stdout.write((await loadPipeline(file)).graph());
  else if (action === 'run') await run(file, flags).catch(explain);
  else throw new Refusal('pipeline takes run or graph, and then a file');
}

async function run(file: string, flags: Flags): Promise<void> {
  const config = await loadConfig(flags, PIPELINE_OPTIONS);
  const { source, sink } = await loadPipeline(file);
  const base = join(config.data, 'pipelines', config.network, parse(file).name);
  // A batch job whose output is gone when it ends has nothing to go on from.
  const checkpoint =
    flags.checkpoint ?? (source.finite && !sink.transactional ? 'off' : `${base}.checkpoint`);
  const faults = `${base}.set-aside.jsonl`;
  // Standard output is for the log sink.
  const log = openLog(config.logLevel, destination({ dest: 2, sync: true }));
  const stopping = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stopping.abort());

  const { read, written, setAside } = await runFile(file, {
    kafka: kafkaSettings(config),
    store: storeUrl(config),
    network: config.network,
    checkpoint: checkpoint === 'off' ? undefined : checkpoint,
    threads: Number(flags.threads ?? 1),
    signal: stopping.signal,
    log,
    onFault: keepIn(faults, log),
  });
  const aside = setAside > 0 ? `; set ${setAside.toLocaleString('en')} aside in ${faults}` : '';
  const ending = stopping.signal.aborted ? 'Stopped. ' : '';
  process.stderr.write(
    `${ending}Read ${count(read, 'record')} and wrote ${written.toLocaleString('en')}${aside}.\n`,
  );
  if (setAside > 0 && !stopping.signal.aborted) process.exitCode = 1;
}

/** A fault is in the file before the checkpoint that passes it. */
function keepIn(path: string, log: Logger): (fault: Fault) => void {
  let faults = 0;
  return ({ record, ...named }) => {
    if (faults === 0) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    let line: string;
    try {
      line = JSON.stringify({ ...named, record });
    } catch {
      line = JSON.stringify({ ...named, record: inspect(record) });
    }
    appendFileSync(path, `${line}\n`);
    if (++faults <= LOGGED_FAULTS) log.warn(named, 'set aside');
    if (faults === LOGGED_FAULTS) log.warn({ path }, 'what is set aside from now on is only in its file');
  };
}

/** The stack that helps is that of the user's own function. */
function explain(error: Error): never {
  const { name, message, cause } = error;
  if (name !== 'StageError') throw error;
  const frames =
    (cause as Error | undefined)?.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? [];
  throw new Refusal([printable(message), ...frames.slice(0, 3)].join('\n'));
}
