import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../../domain/refusal.ts';
import type { Config } from '../config.ts';

const HEADERS_MILLISECONDS = 20_000;

/** A server that listens, and answers 408 to a request that is slow to arrive. */
export async function listen(
  app: RequestListener | undefined,
  config: Config,
): Promise<{ server: Server; url: string }> {
  const { host, port } = config;
  const requestTimeout = Math.round(1000 * config.requestTimeout);
  const headersTimeout = Math.min(HEADERS_MILLISECONDS, requestTimeout);
  const server = createServer({ requestTimeout, headersTimeout, connectionsCheckingInterval: 1000 }, app);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Refusal(code === 'EADDRINUSE' ? `port ${port} is in use; choose another with --port` : message);
  }
  const name = host.includes(':') ? `[${host}]` : host;
  return { server, url: `http://${name}:${(server.address() as AddressInfo).port}` };
}

/** Gives the requests under way a moment to end. */
export async function close(server: Server): Promise<void> {
  server.close();
  setTimeout(() => server.closeAllConnections(), 500).unref();
  await once(server, 'close');
}
