import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { download, feedRequest } from '../../pipelines/gtfs-realtime/download.ts';
import { feedName, type PollOptions, pollFeed, retryWait } from '../../pipelines/gtfs-realtime/poll.ts';
import { encodeSnapshot } from './snapshots.ts';

type Reply = (response: ServerResponse) => unknown;

const snapshot = (timestamp?: number, headers = {}): Reply => {
  return (response) => response.writeHead(200, headers).end(encodeSnapshot([], { timestamp }));
};
const status = (code: number, headers = {}): Reply => {
  return (response) => response.writeHead(code, headers).end();
};

/** Gives the replies in turn, and then the last again. */
async function serve(...replies: Reply[]) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    (replies[requests.push(request) - 1] ?? replies[replies.length - 1])(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/feed`, requests };
}

/** Polls until so many timestamps and error messages have come. */
async function poll(url: string, count: number, options: Partial<PollOptions> = {}) {
  const seen: unknown[] = [];
  const stop = new AbortController();
  const note = (outcome: unknown) => seen.push(outcome) === count && stop.abort();
  await pollFeed(url, {
    intervalSeconds: 0.001,
    timeoutSeconds: 30,
    signal: stop.signal,
    onFeed: async (feed) => void note(feed.timestamp),
    onError: (error) => note(error.message),
    ...options,
  });
  return seen;
}

test('a snapshot that is not newer than the last is skipped', async () => {
  const { url } = await serve(...[100, 100, 90, undefined, 110].map((time) => snapshot(time)));
  expect(await poll(url, 3)).toEqual([100, undefined, 110]);
});

test('a snapshot from the future does not shut out later ones', async () => {
  const { url } = await serve(snapshot(9e9), snapshot(100));
  expect(await poll(url, 2)).toEqual([expect.stringContaining('ahead of the clock'), 100]);
});

test('requests are conditional', async () => {
  const modified = new Date(0).toUTCString();
  const first = snapshot(100, { etag: '"a"', 'last-modified': modified });
  const { url, requests } = await serve(first, status(304), snapshot(110));
  expect(await poll(url, 2)).toEqual([100, 110]);
  expect(requests[2].headers).toMatchObject({ 'if-none-match': '"a"', 'if-modified-since': modified });
});

test('a snapshot that could not be handled is offered again', async () => {
  const { url, requests } = await serve(snapshot(100, { etag: '"a"' }));
  const onFeed = () => Promise.reject(new Error('the store is down'));
  expect(await poll(url, 2, { onFeed })).toEqual(['the store is down', 'the store is down']);
  expect(requests[1].headers['if-none-match']).toBeUndefined();
});

test('polling outlives failures, whose messages hold no secret', async () => {
  const { url, requests } = await serve(
    status(503),
    (response) => response.end('<html>Log in</html>'),
    (response) => response.destroy(),
    (response) => Readable.from(Array(101).fill(Buffer.alloc(1e6))).pipe(response),
    snapshot(100),
  );
  expect(await poll(`${url.replace('//', '//me:s%40cret@')}?key=secret`, 5)).toEqual([
    'the server answered 503',
    'this is not GTFS-Realtime: it has no Protocol Buffers feed header',
    'the request failed (UND_ERR_SOCKET)',
    'the answer is over 100 MB',
    100,
  ]);
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa('me:s@cret')}`);
});

test('a body that stalls times out', async () => {
  const { url } = await serve((response) => response.write('\n'));
  expect(await poll(url, 1, { timeoutSeconds: 0.05 })).toEqual(['no whole answer came within 0.05 s']);
});

test('aborting ends a request that is under way, without an error', async () => {
  const stop = new AbortController();
  const { url } = await serve(() => stop.abort());
  expect(await poll(url, 1, { signal: stop.signal, timeoutSeconds: 3600 })).toEqual([]);
});

test('headers follow a redirect within their origin only', async () => {
  const other = await serve(snapshot(100));
  const own = await serve(status(302, { location: '/moved' }), status(307, { location: other.url }));
  expect(await poll(own.url, 1, { headers: { 'X-Api-Key': 'secret' } })).toEqual([100]);
  const keys = [...own.requests, ...other.requests].map((request) => request.headers['x-api-key']);
  expect(keys).toEqual(['secret', 'secret', undefined]);
});

test('a loop of redirects is an error', async () => {
  const { url } = await serve(status(302, { location: '/feed' }));
  expect(await poll(url, 1)).toEqual(['the server redirects more than 5 times']);
});

test('the wait doubles up to five minutes, and heeds Retry-After', async () => {
  expect([1, 2, 3, 4, 2000].map((failures) => retryWait(30, failures, 0))).toEqual([60, 120, 240, 300, 300]);
  expect([retryWait(30, 1, 900), retryWait(30, 1, 1e9), retryWait(600, 1, 0)]).toEqual([900, 3600, 600]);

  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  const { url } = await serve(
    status(429, { 'retry-after': '120' }),
    status(503, { 'retry-after': inAnHour }),
  );
  const failure = () =>
    download(feedRequest(url), {}, 30, new AbortController().signal).catch((error) => error);
  expect((await failure()).retryAfter).toBe(120);
  expect((await failure()).retryAfter).toBeCloseTo(3600, -3);
});

test('a bad address or header is refused without being repeated', async () => {
  const { url } = await serve(snapshot(100));
  await expect(poll('secret', 1)).rejects.toThrow(
    /^a feed's address must be an http:\/\/ or https:\/\/ URL$/,
  );
  await expect(poll(url, 1, { headers: { key: 'se\ncret' } })).rejects.toThrow(/HTTP does not allow$/);
});

test("a feed's name shows no key, and differs by query", () => {
  const name = feedName('https://me:secret@rail.example/k3y/TripUpdates.pb?key=secret&feed=1');
  expect(name).toMatch(/^rail\.example\/TripUpdates\.pb#[0-9a-f]{8}$/);
  expect(feedName('https://rail.example/k3y/TripUpdates.pb?key=secret&feed=1')).toBe(name);
  expect(feedName('https://rail.example/k3y/TripUpdates.pb?key=secret&feed=2')).not.toBe(name);
  expect(feedName('https://rail.example/feed/9f8a7c6d5e4b')).toMatch(/^rail\.example#[0-9a-f]{8}$/);
});
