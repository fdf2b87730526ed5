import { on, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import bindings from 'gtfs-realtime-bindings';
import { startServe } from '../service.ts';
import { BELGIUM, hasSamples, type Inputs } from './inputs.ts';
import { counted, type Line, until, watched } from './lines.ts';
import { ask } from './requests.ts';

const { FeedMessage } = bindings.transit_realtime;

/** A service on Belgium's plan, which polls a feed whose every answer is held back until it is timed. */
export async function* realtime({ folder }: Inputs): AsyncGenerator<Line> {
  if (!hasSamples()) return;
  const capture = await readFile(BELGIUM.capture);
  const { header, entity } = FeedMessage.decode(capture);
  const snapshot = (later: number, entities: object[]): Uint8Array =>
    FeedMessage.encode(
      FeedMessage.fromObject({
        header: { gtfsRealtimeVersion: '2.0', timestamp: Number(header.timestamp) + later },
        entity: entities,
      }),
    ).finish();

  const feed = createServer().listen(0, '127.0.0.1');
  const polls = on(feed, 'request');
  const nextPoll = async (): Promise<ServerResponse> => (await polls.next()).value[1];
  await once(feed, 'listening');
  const address = `http://127.0.0.1:${(feed.address() as AddressInfo).port}/`;
  const polling = ['--realtime', address, '--realtime-interval', '1'];
  const { url, status, stop } = await startServe([
    '--data',
    join(folder, 'realtime'),
    ...BELGIUM.plan,
    ...polling,
  ]);
  const apply = async (body: Uint8Array): Promise<Omit<Line, 'work' | 'input'>> => {
    const [poll, before] = [await nextPoll(), await status()];
    return watched(url, async () => {
      poll.end(body);
      await until(async () => (await status()).input.applied > before.input.applied);
    });
  };
  try {
    // The first snapshot makes the service load the days around it.
    const loaded = await watched(url, async () => {
      (await nextPoll()).end(snapshot(-60, []));
      await until(async () => (await status()).feeds.some(({ age }) => age !== null));
    });
    yield { work: 'Loading three days of GTFS while serving', input: 'Belgium', ...loaded };

    const work = 'A full GTFS-Realtime snapshot';
    yield {
      work,
      input: `Belgium, as captured, ${counted(entity.length, 'trips')}`,
      ...(await apply(capture)),
    };

    const { entries } = await ask<{ entries: { trip: string }[] }>(url, "maps/trips?where=date='2019-06-04'");
    const late = entries.map(({ trip: tripId }) => ({
      id: tripId,
      tripUpdate: { trip: { tripId, startDate: '20190604' }, delay: 120 },
    }));
    yield {
      work,
      input: `Belgium, all ${counted(late.length, 'trips')} late`,
      ...(await apply(snapshot(60, late))),
    };
  } finally {
    await stop();
    feed.close().closeAllConnections();
  }
}
