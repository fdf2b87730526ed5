import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { clientOf } from '../service/client.ts';
import { running } from '../service/running.ts';
import { shuttle } from '../service/shuttle.ts';

export const secretOf = (name: string) => `secret-of-${name}-`.padEnd(32, 'x');
export const bearer = (name: string) => ({ authorization: `Bearer ${secretOf(name)}` });

const ROLES = {
  wall: 'viewer',
  desk: 'controller',
  relief: 'controller',
  planning: 'administrator',
  importer: 'administrator',
};
export const TOKENS = Object.entries(ROLES).map(([name, role]) => `${name}:${role}:${secretOf(name)}`);

/** A client that sends these headers with everything. Unlike `fetch`, it can also set the Host. */
export function clientWith(url: string, headers: Record<string, string>) {
  async function send(method: string, path: string, content?) {
    const typed = { ...headers, 'content-type': 'application/json' };
    const sent = httpRequest(url + path, { method, headers: typed }).end(JSON.stringify(content));
    const [response] = await once(sent, 'response');
    const body = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(body) : body };
  }
  return {
    get: (path: string) => send('GET', path),
    post: (path: string, content?) => send('POST', path, content),
    listen: (query = '') => clientOf(url).listen(query, { headers }),
    async command(events, query = '') {
      const { body } = await send('POST', `/api/events?${query}`, events);
      return (await send('GET', `/api/commands/${body.command}`)).body;
    },
  };
}

/** A service with the shuttle's plan, and a token for each role. */
export async function guarded(flags = {}) {
  const service = await running({ tokens: TOKENS, ...flags });
  const as = (name: string) => clientWith(service.url, bearer(name));
  await as('planning').post('/api/events', shuttle());
  return {
    ...service,
    as,
    stranger: clientWith(service.url, {}),
    async session(name: string) {
      const [setCookie] = (await as(name).post('/auth/login')).headers['set-cookie'];
      return { setCookie, ...clientWith(service.url, { cookie: setCookie.split(';')[0] }) };
    },
  };
}
