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

/** In a batch's transaction: when it has sent its writes, or its COMMIT. */
export type Moment = 'writing' | 'committing';

export type CuttingProxy = Awaited<ReturnType<typeof startProxy>>;

/** In PostgreSQL's protocol a statement ends in a zero byte. */
const COMMIT = 'COMMIT\0';
/** A batch counts only if it has a command in it, since a sender then waits to hear of it. */
const BATCH = ['INSERT INTO omloop_journal', 'INSERT INTO omloop_commands'];

/** A TCP proxy on loopback, in front of a server there. `cut` and `at` are for PostgreSQL. */
export async function startProxy(port: number) {
  const sockets = new Set<Socket>();
  /** These pass on nothing, for good. */
  const dead = new WeakSet<Socket>();
  let armed: { cut: Cut; done(): void } | undefined;
  let watched: { moment: Moment; act(): void } | undefined;
  let broken: Cut | undefined;

  function keep(socket: Socket): Socket {
    sockets.add(socket.setNoDelay());
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  }

  function breakAll(cut: Cut): void {
    broken = cut;
    for (const socket of sockets) dead.add(socket);
  }

  async function strike(database: Socket, request: Buffer): Promise<void> {
    const { cut, done } = armed;
    armed = undefined;
    breakAll(cut);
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
    let seen = BATCH.map(() => false);
    client.on('data', (bytes) => {
      if (dead.has(client)) return;
      seen = BATCH.map((sql, index) => bytes.includes(sql) || (seen[index] && !bytes.includes('BEGIN')));
      const moment = seen.every(Boolean) && (bytes.includes(COMMIT) ? 'committing' : 'writing');
      if (watched?.moment === moment) watched.act();
      if (armed && moment === 'committing') void strike(database, bytes);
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
    /** Acts just before the next batch's request at that moment is passed on. */
    at: (moment: Moment, action: () => void) =>
      new Promise<void>((done) => {
        watched = {
          moment,
          act() {
            watched = undefined;
            action();
            done();
          },
        };
      }),
    /** From now on nothing is passed on or closed. */
    silence: (): void => breakAll('silent'),
    /** Resets the connections, and lets new ones through. */
    reset(): void {
      broken = undefined;
      for (const socket of sockets) socket.destroy();
    },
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
