import { Agent, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { createProxyServer } from 'httpxy';
import { DEFAULT_NETWORK } from '../../mapstore/networks.ts';
import { Problem, refuseUpgrade } from '../http/problem.ts';
import { networkIn } from './paths.ts';
import type { Spread } from './spread.ts';

/** Marks a request from another node, which must not be passed on again. */
const PASSED_ON = 'omloop-passed-on';

/** Hands each request, as it is, to its network's process here or to a node that has one. Those check who may ask. */
export class Front {
  readonly #spread: Spread;
  /** A network closes a connection after five idle seconds, and one that is reused just then would fail. */
  readonly #proxy = createProxyServer({
    agent: new Agent({ keepAlive: true, timeout: 2000 }),
    headers: { [PASSED_ON]: 'yes' },
  });
  readonly #sockets = new Set<Socket>();

  constructor(spread: Spread) {
    this.#spread = spread;
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      if (request.url === '/health/node')
        response.setHeader('content-type', 'application/json').end('{"ready":true}');
      else await this.#proxy.web(request, response, { target: this.#targetOf(request) });
    } catch (error) {
      // Only the client can tell whether to send again what a network may have taken.
      if (!(error instanceof Problem)) return void response.destroy();
      response.writeHead(error.status, error.headers).end(JSON.stringify(error));
    }
  }

  async upgrade(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket));
    try {
      await this.#proxy.ws(request, socket, { target: this.#targetOf(request) }, head);
    } catch (error) {
      if (error instanceof Problem) refuseUpgrade(socket, error);
      else socket.destroy();
    }
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #targetOf({ url, headers }: IncomingMessage): string {
    const { copies } = this.#spread;
    const [first] = copies.keys();
    const network = networkIn(url) ?? (copies.has(DEFAULT_NETWORK) ? DEFAULT_NETWORK : first);
    const copy = copies.get(network);
    if (!copy) throw new Problem('not-found', 'there is no such network');
    const elsewhere = headers[PASSED_ON] ? undefined : this.#spread.elsewhere(network);
    const target = copy.ready ? copy.url : (elsewhere ?? copy.url);
    if (target) return target;
    throw new Problem(
      'unavailable',
      `network ${network} ${copy.failure ? "cannot start; the node's log has the cause" : 'is starting'}`,
    );
  }
}
