import type { CommandOutcome } from '../../domain/api.ts';
import { type Event, isPlanEvent } from '../../domain/events/schemas.ts';
import { Refusal } from '../../domain/refusal.ts';
import { readEventFile } from '../../pipelines/event-files.ts';
import { isSheetFile } from '../../pipelines/sheets/paths.ts';
import { loadConfig } from '../config.ts';
import { kafkaSettings } from '../kafka-settings.ts';
import { KAFKA_OPTIONS, PLAN_OPTIONS } from '../options.ts';
import { ask } from './client.ts';
import { count, type Flags, Progress, totalBytes } from './terminal.ts';

/** A plan is sent in requests of up to this size, so that its trips arrive together with their duties. */
const PLAN_BYTES = 24 * 2 ** 20;

interface Destination {
  readonly name: string;
  /** Gives the reason for each event that was rejected. */
  send(events: Event[]): Promise<readonly string[]>;
  /** What the events that have not applied yet wait for. */
  waiting?(): Promise<readonly string[]>;
  close?(): Promise<void>;
}

export async function send(names: readonly string[], flags: Flags): Promise<void> {
  const progress = new Progress();
  const sheetFiles = names.filter(isSheetFile);
  const files = names.filter((name) => !isSheetFile(name));
  const sheets =
    sheetFiles.length === 0
      ? []
      : await (await import('./plan.ts')).sheetsToSend(
          sheetFiles,
          files,
          await loadConfig(flags, PLAN_OPTIONS),
          progress,
        );
  const destination = await openDestination(flags);
  const total = await totalBytes(files);
  const tally = { bytes: 0, sent: 0, faults: 0 };
  const fault: Progress['warn'] = (origin, reason) => {
    tally.faults++;
    progress.warn(origin, reason);
  };
  try {
    if (sheets.length > 0)
      for (const reason of await destination.send(sheets)) fault({ file: 'the sheets' }, reason);
    tally.sent += sheets.length;
    for (const file of files) {
      const events: Event[] = [];
      let heldBytes = 0;
      const flush = async (): Promise<void> => {
        if (events.length === 0) return;
        for (const reason of await destination.send(events)) fault({ file }, reason);
        tally.sent += events.splice(0).length;
        heldBytes = 0;
        progress.show('Events', total ? tally.bytes : tally.sent, total);
      };
      for await (const { arrivals, faults, capture, bytes, unzippedBytes } of readEventFile(file)) {
        for (const { origin, reason } of faults) fault(origin, reason);
        if (capture)
          fault({ file }, 'a GTFS-Realtime capture cannot be sent; a service polls its feed with --realtime');
        for (const { event } of arrivals) events.push(event);
        tally.bytes += bytes;
        heldBytes += unzippedBytes;
        const inPlan = file !== '-' && events.length > 0 && isPlanEvent(events[events.length - 1]);
        if (!inPlan || heldBytes > PLAN_BYTES) await flush();
      }
      await flush();
    }
    for (const reason of (await destination.waiting?.()) ?? []) fault(undefined, `still waiting: ${reason}`);
  } finally {
    progress.clear();
    await destination.close?.();
    const unsent =
      tally.faults > 0 ? `; ${tally.faults.toLocaleString('en')} could not be read or applied` : '';
    process.stdout.write(`Sent ${count(tally.sent, 'event')} to ${destination.name}${unsent}.\n`);
  }
  process.exitCode = tally.faults > 0 ? 2 : 0;
}

async function openDestination(flags: Flags): Promise<Destination> {
  const config = await loadConfig(flags, KAFKA_OPTIONS);
  const url = flags.url ?? (config.kafka.length > 0 ? undefined : process.env.OMLOOP_URL);
  if (url ? flags.kafka : config.kafka.length === 0) throw new Refusal('give either --kafka or --url');
  if (url) return overHttp(url);

  const { encoding = 'json' } = flags;
  if (encoding !== 'json' && encoding !== 'msgpack') throw new Refusal('--encoding must be json or msgpack');
  const { openSender } = await import('../../pipelines/kafka/index.ts');
  const refuse = (error: Error): never => {
    throw new Refusal(error.message);
  };
  const sender = await openSender(kafkaSettings(config)).catch(refuse);
  return {
    name: 'Kafka',
    send: (events) => sender.send(events, encoding).then(() => [], refuse),
    close: () => sender.close(),
  };
}

function overHttp(url: string): Destination {
  const outcomeOf = (command: string): Promise<CommandOutcome> => ask(url, `/api/commands/${command}`);
  const pending: string[] = [];
  return {
    name: 'the service',
    async send(events) {
      const request = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(events),
      };
      const { command } = await ask<{ command: string }>(url, '/api/events', request);
      const { status, rejected } = await outcomeOf(command);
      if (status === 'pending') pending.push(command);
      return rejected;
    },
    async waiting() {
      const reasons: string[] = [];
      for (const command of pending) reasons.push(...(await outcomeOf(command)).waiting);
      return reasons;
    },
  };
}
