import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../domain/settings.ts';
import { writtenOffset } from '../../domain/time.ts';
import { readHead } from '../../mapstore/head.ts';
import { History } from '../../mapstore/history.ts';
import { openDatabase } from '../../mapstore/open.ts';
import { archiveOf } from '../../src/archive/place.ts';
import { doRound } from '../../src/archive/round.ts';
import { replay } from '../../src/cli/replay.ts';
import { engineSettings, loadConfig, storeUrl } from '../../src/config.ts';
import { SERVE_OPTIONS } from '../../src/options.ts';
import { running } from '../service/running.ts';

/** A running service, whose rounds of archiving come when the test says. */
export async function recording(flags: Record<string, unknown> = {}) {
  const service = await running(flags);
  const config = await loadConfig({ data: service.data, clock: 'events', ...flags }, SERVE_OPTIONS, {});
  return {
    ...service,
    async archive({ snapshot = true } = {}) {
      const { now } = await service.get('/api/status');
      const database = await openDatabase(storeUrl(config), { readonly: true });
      const { stream, epoch, batch } = (await readHead(database)).head;
      const settings = { ...DEFAULT_SETTINGS, ...engineSettings(config, undefined) };
      const leader = { stream, epoch, site: 'main', offset: writtenOffset(now), settings };
      const round = { config, leader, batch, now: snapshot ? Date.parse(now) / 1000 : 0 };
      const archive = await archiveOf(config);
      for await (const notice of doRound(round, new History(database), archive))
        if ('error' in notice) throw new Error(notice.error);
      await Promise.all([archive.close(), database.close()]);
    },
  };
}

/** Changes the store of a service that has stopped. */
export async function changeStore(data: string, sql: string) {
  const database = await openDatabase(`sqlite:${join(data, 'omloop.db')}`);
  await database.change(sql);
  await database.close();
}

/** `omloop replay`, in this process. A refusal is thrown. */
export async function replayed(flags: Record<string, unknown>) {
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  try {
    await replay(flags);
    return { ...output, code: process.exitCode, ...(flags.json && { json: JSON.parse(output.stdout) }) };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** Gives the function that sets the wall clock, which stands still in between. */
export function wallClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  return (time: string) => vi.setSystemTime(time);
}
