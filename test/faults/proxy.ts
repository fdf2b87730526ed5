import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** What the network does to the next batch's COMMIT, and to every connection until it is mended. */
export type Cut =
  /** The database commits. Its reply is dropped, and connections are reset. */
  | 'reply dropped'
  /** The database never hears of it, and connections are reset. */
  | 'request dropped'
  /** The database never hears of it, and nothing is passed on or closed. Its transaction stays open. */
  | 'silent';

export type CuttingProxy = Awaited<ReturnType<typeof startProxy>>;

/** In PostgreSQL's protocol a statement ends in a zero byte. */
const COMMIT = 'COMMIT\0';
const BATCH = 'INSERT INTO omloop_journal';

/** A TCP proxy on loopback, in front of a PostgreSQL server there. */
export async function startProxy(port: number) {
  const sockets = new Set<Socket>();
  /** These pass on nothing, for good. */
  const dead = new WeakSet<Socket>();
  let armed: { cut: Cut; done(): void } | undefined;
  let broken: Cut | undefined;

  function keep(socket: Socket): Socket {
    sockets.add(socket.setNoDelay());
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  }

  async function strike(database: Socket, request: Buffer): Promise<void> {
    const { cut, done } = armed;
    [armed, broken] = [undefined, cut];
    for (const socket of sockets) dead.add(socket);
    if (cut === 'reply dropped') {
      database.write(request);
      await once(database, 'data');
    }
    if (cut !== 'silent') for (const socket of sockets) socket.destroy();
    done();
  }

  const server = createServer((client) => {
    keep(client);
    if (broken) return void (broken === 'silent' || client.destroy());
    const database = keep(connect(port, '127.0.0.1'));
    let inBatch = false;
    client.on('data', (bytes) => {
      if (dead.has(client)) return;
      inBatch = bytes.includes(BATCH) || (inBatch && !bytes.includes('BEGIN'));
      if (armed && inBatch && bytes.includes(COMMIT)) void strike(database, bytes);
      else database.write(bytes);
    });
    database.on('data', (bytes) => dead.has(database) || client.write(bytes));
    client.on('close', () => dead.has(client) || database.destroy());
    database.on('close', () => dead.has(database) || client.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    /** Resolves once it has happened. */
    cut: (cut: Cut) =>
      new Promise<void>((done) => {
        armed = { cut, done };
      }),
    /** Lets new connections through. */
    mend(): void {
      broken = undefined;
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
