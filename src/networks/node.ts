import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { openStore } from '../../mapstore/open.ts';
import { identityOf } from '../cluster/identity.ts';
import { type Config, storeUrl } from '../config.ts';
import { close, listen } from '../http/server.ts';
import type { Running } from '../lifetime.ts';
import { Front } from './front.ts';
import { Spread } from './spread.ts';

const ADJUST_MILLISECONDS = 100;
const SURVEYS_PER_LEASE = 5;

/** Serves many networks behind one address. */
export async function startNode(configs: readonly Config[], log: Logger): Promise<Running> {
  const [config] = configs;
  const store = storeUrl(config).startsWith('sqlite:') ? undefined : await openStore(storeUrl(config));
  const { server, url } = await listen(undefined, config);
  const spread = new Spread(configs, identityOf(config, url), store?.shared?.nodes, log);
  const front = new Front(spread);
  server.on('request', (request, response) => front.answer(request, response));
  server.on('upgrade', (request, socket, head) => front.upgrade(request, socket as Socket, head));

  let stopped = false;
  await spread.survey();
  const surveying = (async () => {
    for (; !stopped; await sleep((1000 * Math.min(2, config.lease)) / SURVEYS_PER_LEASE))
      await spread.survey();
  })();
  const adjusting = setInterval(() => spread.adjust(), ADJUST_MILLISECONDS);
  log.info({ url, networks: config.networks }, `listening on ${url}`);

  return {
    async stop() {
      stopped = true;
      clearInterval(adjusting);
      await Promise.all([spread.stopCopies(), surveying.then(() => spread.leave())]);
      front.close();
      await close(server);
      await store?.close();
    },
  };
}
