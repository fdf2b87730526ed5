import { pipeline as connect } from 'node:stream/promises';
import { deserialize } from 'node:v8';
import { Refusal } from '../../domain/refusal.ts';
import type { Log } from '../kafka/settings.ts';
import { Chain } from './chain.ts';
import { type Checkpoint, openCheckpointFile } from './checkpoint.ts';
import type { Batch, Fault, Reading, RunOptions, Summary } from './contracts.ts';
import { Delivery } from './delivery.ts';
import type { Pipeline } from './pipeline.ts';

const print = (fields: object, message: string): void => console.error(message, JSON.stringify(fields));
export const STANDARD_ERROR: Log = { debug() {}, info: print, warn: print, error: print };

/** What a reader other than the source's own may add to. */
export interface Tally {
  readonly chain: Chain;
  readonly summary: Summary;
  onFault(fault: Fault): void;
}

export type Reader = (reading: Reading, tally: Tally) => AsyncIterable<Batch<unknown>>;

export async function run(
  { source, stages, sink }: Pipeline,
  options: RunOptions,
  read: Reader = (reading) => source.read(reading),
): Promise<Summary> {
  const { kafka, store, network, log = STANDARD_ERROR, signal = new AbortController().signal } = options;
  const summary = { read: 0, written: 0, setAside: 0 };
  const onFault = (fault: Fault): void => {
    summary.setAside++;
    if (options.onFault) options.onFault(fault);
    else log.warn({ stage: fault.stage, origin: fault.origin, reason: fault.reason }, 'set aside');
  };
  const setAsideBy = (stage: string) => (fault: Omit<Fault, 'stage'>) => onFault({ stage, ...fault });
  const surroundings = { kafka, store, network, log };

  using file = options.checkpoint ? await openCheckpointFile(options.checkpoint) : undefined;
  const writer = await sink.open({ ...surroundings, file, setAside: setAsideBy(sink.name) });
  try {
    const chain = new Chain(stages, source.finite ?? false, onFault);
    const shape = [source.name, ...stages.flatMap((stage) => stage.shape ?? []), sink.name].join(' > ');
    const packed = sink.transactional ? writer.checkpoint : file?.get('checkpoint');
    const saved: Checkpoint | undefined = packed && deserialize(packed);
    if (saved) {
      if (saved.shape !== shape)
        throw new Refusal(
          `checkpoint ${file?.name} is of another pipeline (${saved.shape}); give this one its own`,
        );
      chain.absorb(saved.states);
      writer.restore?.(saved.output);
    }
    let position = saved?.position;
    const take = (): Checkpoint => ({ shape, position, states: chain.save(), output: writer.save?.() });
    const delivery = new Delivery(sink, writer, file, options.checkpointSeconds ?? 1, take);

    const pass = async (batch: Batch<unknown>, ended = false): Promise<void> => {
      const output = chain.pass(batch, ended);
      position = batch.position ?? position;
      summary.read += batch.records.length;
      summary.written += output.length;
      await delivery.deliver(output, batch.position !== undefined);
    };
    const reading = { ...surroundings, position, signal, setAside: setAsideBy(source.name) };
    // Nothing is buffered between the two, so a slow sink holds the source back at once.
    await connect(read(reading, { chain, summary, onFault }), async (batches) => {
      for await (const batch of batches) {
        await pass(batch).catch(batch.retry);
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
