import { loadConfigs } from '../config.ts';
import { runUntilStopped } from '../lifetime.ts';
import type { Flags } from './terminal.ts';

export async function serve(flags: Flags): Promise<void> {
  const configs = await loadConfigs(flags);
  await runUntilStopped(configs[0], async (log) => {
    if (configs.length > 1) return (await import('../networks/node.ts')).startNode(configs, log);
    const service = await (await import('../service.ts')).startService(configs[0], log);
    log.info({ url: service.url, stream: service.loop.head.stream }, `listening on ${service.url}`);
    for (const { name, error } of service.around.feeds.flatMap((feed) => feed.status())) {
      if (error) log.warn({ feed: name }, error);
    }
    return service;
  });
}
