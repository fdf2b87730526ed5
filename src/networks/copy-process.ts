// The process of a `Copy`.

import { once } from 'node:events';
import { keepHeapSmall } from '../heap.ts';
import { runUntilStopped } from '../lifetime.ts';
import type { Notice, Order } from './copy.ts';

const NOTICE_MILLISECONDS = 250;

function tell(notice: Notice): Promise<unknown> {
  return new Promise((resolve) => process.send?.(notice, undefined, undefined, resolve));
}

keepHeapSmall();
const [{ config }] = await once(process, 'message');
try {
  await runUntilStopped(config, async (root) => {
    const log = root.child({ network: config.network });
    const service = await (await import('../service.ts')).startService(config, log, {
      host: '127.0.0.1',
      port: 0,
    });
    const { member } = service.around;
    process.on('message', (order: Order) => member && Object.assign(member, order));
    const notify = (): unknown => tell({ url: service.url, ready: !member?.unready() });
    setInterval(notify, NOTICE_MILLISECONDS).unref();
    notify();
    return service;
  });
} catch (error) {
  await tell({ refusal: (error as Error).message });
  process.exitCode = 2;
}
if (process.connected) process.disconnect?.();
