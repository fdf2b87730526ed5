import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { eventually } from '../servers/witness.ts';

/** Talks to the service at an address, as a user's program would. */
export function clientOf(url: string) {
  async function request(path: string, init?: RequestInit) {
    const response = await fetch(url + path, init);
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  const get = async (path: string) => (await request(path)).body;

  function post(path: string, content, type = 'application/json') {
    const body =
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
    return request(path, { method: 'POST', headers: { 'content-type': type }, body });
  }

  return {
    url,
    request,
    get,
    post,
    conflicts: async (query = '') => (await get(`/api/conflicts?${query}`)).conflicts,
    ready: () => eventually(async () => expect((await get('/health/ready')).reasons).toEqual([])),

    /** Posts events, and gives the command's outcome. */
    async command(events, query = '') {
      const { status, body } = await post(`/api/events?${query}`, events);
      expect(status, body.detail).toBe(202);
      return get(`/api/commands/${body.command}`);
    },

    async listen(query = '', options = {}) {
      const socket = new WebSocket(`${url.replace('http', 'ws')}/api/stream?${query}`, options);
      const messages = [];
      socket.on('message', (data) => messages.push(JSON.parse(String(data))));
      await once(socket, 'open');
      onTestFinished(() => socket.terminate());
      return {
        socket,
        /** Each message in short, once everything that was sent so far has come. */
        async heard() {
          socket.ping();
          await once(socket, 'pong');
          return messages.map(({ type, change, seq, status }) => `${change ?? type} ${seq ?? status}`);
        },
        messages,
      };
    },
  };
}
