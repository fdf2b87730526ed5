import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type GtfsOptions, type GtfsPlan, openGtfs } from '../../pipelines/gtfs/plan.ts';
import { PLAN_FEEDS } from './feed.ts';

/** A GTFS plan on disk, which its operator may replace at any time. */
export interface PlanFile extends GtfsPlan {
  /** Among the feeds. */
  readonly name: string;
  /** The new plan, once, when the files have changed and were the same at the call before. */
  replacement(): Promise<GtfsPlan | undefined>;
}

export async function openPlanFile(path: string, options: GtfsOptions): Promise<PlanFile> {
  let opened = await fingerprint(path);
  let lastSeen = opened;

  async function open(): Promise<GtfsPlan> {
    const expected = opened;
    const plan = await openGtfs(path, options);
    return {
      ...plan,
      async day(date) {
        const day = await plan.day(date);
        if ((await fingerprint(path)) !== expected)
          throw new Error('its files changed while they were being read');
        return day;
      },
    };
  }

  return {
    ...(await open()),
    name: PLAN_FEEDS.gtfs,
    async replacement() {
      const before = lastSeen;
      lastSeen = await fingerprint(path);
      if (lastSeen === opened || lastSeen !== before) return undefined;
      opened = lastSeen;
      return open();
    },
  };
}

/** Differs whenever the file, or a file in the folder, has been written or replaced. */
async function fingerprint(path: string): Promise<string> {
  const names = await readdir(path, { recursive: true }).catch(() => ['']);
  const files = names.filter((name) => name === '' || /\.txt$/i.test(name)).sort();
  const stats = await Promise.all(files.map((name) => stat(join(path, name)).catch(() => undefined)));
  return stats.map((file) => `${file?.ino} ${file?.size} ${file?.mtimeMs}`).join();
}
