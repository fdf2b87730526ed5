import { setTimeout as sleep } from 'node:timers/promises';
import { type Subscriber, subscribe } from '../test/servers/subscriber.ts';
import type { InputTopic } from './kafka.ts';

/** 1,000 events a second: every 10 ms, nine of the day's and a probe. */
export const PACE = { sendsPerSecond: 100, ofTheDay: 9 };

const at = '2027-01-04T03:55:00+01:00';
const date = '2027-01-04';

/** A unit with work to do, so that each new defect of it changes one conflict and puts its text there. */
export const PROBE_PLAN: readonly string[] = [
  {
    type: 'trip.set',
    at,
    trip: 'probe',
    date,
    calls: [
      { station: 'A', departure: '2027-01-04T23:00:00+01:00' },
      { station: 'B', arrival: '2027-01-04T23:30:00+01:00' },
    ],
  },
  { type: 'duty.set', at, duty: 'probe', date, unit: 'probe', legs: [{ trip: 'probe' }] },
].map((event) => JSON.stringify(event));

const probe = (serial: number): string =>
  JSON.stringify({
    type: 'defect.reported',
    at,
    defect: 'probe',
    unit: 'probe',
    effect: 'immobile',
    text: `probe ${serial}`,
  });

/** What goes with each probe, in turn. */
type Sends = Iterable<readonly string[]> | AsyncIterable<readonly string[]>;

export function linesIn(seconds: number): number {
  return seconds * PACE.sendsPerSecond * PACE.ofTheDay;
}

/** Takes lines off the front of a list, for one send at a time. */
export function* sendsFrom(lines: string[]): Iterable<string[]> {
  while (lines.length > 0) yield lines.splice(0, PACE.ofTheDay);
}

export interface Probes {
  /** How many were sent. */
  readonly sent: number;
  /** When the subscriber had a probe, by `performance.now()`. The first is number 0. */
  receivedAt(serial: number): number | undefined;
  /**
   * Sends at the pace, and gives the milliseconds from when each probe was due to be sent until the subscriber
   * had it. Throws unless every probe so far came once, and in order.
   */
  time(sends: Sends): Promise<number[]>;
  close: Subscriber['close'];
}

/** Watches, as `read_committed`, the output of whatever reads the input topic. Resolves once that has caught up. */
export async function startProbes(input: InputTopic, output: string): Promise<Probes> {
  const arrivals: { serial: number; receivedAt: number }[] = [];
  const subscriber = await subscribe(input.brokers, output, ({ value, receivedAt }) => {
    const serial = /probe (\d+)/.exec(value)?.[1];
    if (serial) arrivals.push({ serial: Number(serial), receivedAt });
  });
  let sent = 0;
  const allArrived = async (): Promise<void> => {
    const records = await subscriber.until(() => arrivals.at(-1)?.serial === sent - 1);
    // Kept records would lengthen the subscriber's own pauses.
    records.length = 0;
    if (arrivals.some(({ serial }, index) => serial !== index))
      throw new Error(`${output} did not give each probe once and in order`);
  };
  await input.send([probe(sent++)]);
  await allArrived();

  return {
    close: subscriber.close,
    get sent() {
      return sent;
    },
    receivedAt: (serial) => arrivals[serial]?.receivedAt,
    async time(sends) {
      const first = sent;
      const start = performance.now();
      const due = (send: number): number => start + (send * 1000) / PACE.sendsPerSecond;
      for await (const lines of sends) {
        const dueAt = due(sent - first);
        while (performance.now() < dueAt) await sleep(Math.max(1, dueAt - performance.now()));
        await input.send([...lines, probe(sent++)]);
      }
      await allArrived();
      return arrivals.slice(first).map(({ receivedAt }, send) => receivedAt - due(send));
    },
  };
}
