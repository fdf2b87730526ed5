import { parse } from 'node:path';
import { pipeline as connect } from 'node:stream/promises';
import { Refusal } from '../../domain/refusal.ts';
import type { Log } from '../kafka/settings.ts';
import { Chain } from './chain.ts';
import { type Checkpoint, readCheckpoint, unpack } from './checkpoint.ts';
import type { Batch, Fault, Reading, RunOptions, Summary } from './contracts.ts';
import { Delivery } from './delivery.ts';
import type { Pipeline } from './pipeline.ts';

const toStandardError = (fields: object, message: string): void =>
  console.error(message, JSON.stringify(fields));

const STANDARD_ERROR: Log = { debug() {}, info: toStandardError, warn: toStandardError, error: toStandardError };

/** Reads in place of the source, and may add to the stages' state directly. */
export type Reader = (reading: Reading, chain: Chain, summary: Summary, onFault: OnFault) => AsyncIterable<Batch<unknown>>;

type OnFault = (fault: Fault) => void;

export async function run(
  { source, stages, sink }: Pipeline,
  options: RunOptions,
  read: Reader = (reading) => source.read(reading),
): Promise<Summary> {
  const { kafka, store, network, checkpoint, log = STANDARD_ERROR, signal = new AbortController().signal } = options;
  const summary = { read: 0, written: 0, setAside: 0 };
  const onFault: OnFault = (fault) => {
    summary.setAside++;
    if (options.onFault) options.onFault(fault);
    else log.warn({ stage: fault.stage, origin: fault.origin, reason: fault.reason }, 'set aside');
  };
  const surroundings = (stage: string) => ({
    kafka,
    store,
    network,
    log,
    setAside: (fault: Omit<Fault, 'stage'>) => onFault({ stage, ...fault }),
  });

  const chain = new Chain(stages, source.finite ?? false, onFault);
  const shape = [source.name, ...stages.flatMap((stage) => stage.shape ?? []), sink.name].join(' > ');
  const name = checkpoint && parse(checkpoint).name;
  const writer = await sink.open({ ...surroundings(sink.name), checkpoint, name });
  try {
    const packed = sink.transactional ? writer.checkpoint : checkpoint && (await readCheckpoint(checkpoint));
    const saved = packed ? unpack<Checkpoint>(packed) : undefined;
    if (saved && saved.shape !== shape)
      throw new Refusal(`checkpoint ${name} is of another pipeline (${saved.shape}); start afresh under another name`);
    if (saved) {
      chain.absorb(saved.states);
      writer.restore?.(saved.output);
    }
    let position = saved?.position;
    const take = (): Checkpoint => ({ shape, position, states: chain.save(), output: writer.save?.() });
    const delivery = new Delivery(sink, writer, options, take);

    const pass = (batch: Batch<unknown>, ended = false): Promise<void> => {
      const output = chain.pass(batch, ended);
      position = batch.position ?? position;
      summary.read += batch.records.length;
      summary.written += output.length;
      return delivery.deliver(output, batch.position !== undefined);
    };
    // Nothing is buffered between the two, so a slow sink holds the source back at once.
    await connect(read({ ...surroundings(source.name), position, signal }, chain, summary, onFault), async (batches) => {
      for await (const batch of batches) {
        try {
          await pass(batch);
        } catch (error) {
          if (!batch.retry) throw error;
          batch.retry(error as Error);
        }
        if (signal.aborted) return;
      }
    });
    if (!signal.aborted) await pass({ records: [] }, true);
    await delivery.checkpoint();
    return summary;
  } finally {
    await writer.close?.();
  }
}
