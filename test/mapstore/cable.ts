import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** A loopback port of our own that nothing listens on any more. */
export async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Relays to a test server, until the test ends. A connection that is cut stays open, and silent, at both ends. */
export async function cableTo(url: string) {
  const sockets: Socket[] = [];
  let cut: { text: string; passes: (chunk: Buffer) => Buffer | string } | undefined;
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(url).port), host: '127.0.0.1', noDelay: true });
    let whole = true;
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.push(from);
      from.on('error', () => {}).on('close', () => whole && to.destroy());
    }
    far.on('data', (chunk) => whole && near.write(chunk));
    near.on('data', (chunk) => {
      if (!whole) return;
      whole = !(cut && chunk.includes(cut.text));
      far.write(whole ? chunk : cut.passes(chunk));
      if (!whole) cut = undefined;
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: Object.assign(new URL(url), { port: (server.address() as AddressInfo).port }).href,
    /** Cuts the next connection that sends `text`. Of that chunk, the server gets what `passes` gives. */
    cutAt(text: string, passes: (chunk: Buffer) => Buffer | string) {
      cut = { text, passes };
    },
  };
}
