import { once } from 'node:events';
import { createRequire } from 'node:module';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openSender } from '../../pipelines/kafka/index.ts';
import { eventually, startSink, startSource } from '../servers/witness.ts';

/** Settings for a server that is no broker. */
async function impostor(onConnection) {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const brokers = [`127.0.0.1:${(server.address() as AddressInfo).port}`];
  return { brokers, topicPrefix: 'omloop', createTopics: true };
}

test('the sender names the address of a server that never answers', async () => {
  const settings = await impostor((socket) => socket.resume());

  await expect(openSender(settings)).rejects.toThrow(
    `cannot connect to Kafka at ${settings.brokers[0]}: no answer within 5 s`,
  );
});

test('an address that is a URL is refused without being repeated', async () => {
  const settings = { brokers: ['kafka://me:secret@127.0.0.1'], topicPrefix: 'omloop', createTopics: true };

  await expect(openSender(settings)).rejects.toThrow(/^Kafka broker 1 must be written as host:port$/);
});

test.each([
  ['source', (settings) => startSource(settings)],
  ['sink', (settings) => startSink(settings, {})],
])('the %s keeps trying, and warns once', async (name, start) => {
  let attempts = 0;
  const started = start(
    await impostor((socket) => {
      attempts++;
      socket.destroy();
    }),
  );

  await eventually(() => expect(attempts).toBeGreaterThan(4));

  expect(started[name].status()).toMatchObject({ connected: false, error: expect.stringMatching(/connect/) });
  expect(started.log.lines.map(({ level }) => level)).toEqual(['warn']);
});

test('stopping cuts a connection that hangs', async () => {
  const sockets = [];
  const { source } = startSource(await impostor((socket) => sockets.push(socket.resume())));
  await eventually(() => expect(sockets).toHaveLength(1));

  await source.stop();

  await eventually(() => expect(sockets[0].destroyed).toBe(true));
  expect(source.status().error).toBeUndefined();
});

test('an idle connection sets no timer, and a throttled one still does', () => {
  const RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue');
  const queue = new RequestQueue({ logger: { debug() {} }, requestTimeout: 1000 });
  onTestFinished(() => queue.destroy());

  queue.checkPendingRequests();
  expect(queue.throttleCheckTimeoutId).toBeNull();

  queue.maybeThrottle(60_000);
  queue.push({ entry: { correlationId: 1 } });
  expect(queue.throttleCheckTimeoutId).not.toBeNull();
});
