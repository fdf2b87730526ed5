import { join } from 'node:path';
import { startPostgres } from '../../test/servers/postgres.ts';
import { startServe } from '../service.ts';
import type { Inputs } from './inputs.ts';
import { counted, type Line } from './lines.ts';
import { apply, postInParts, posting } from './requests.ts';

/** From the start of the process until it answers with the morning that it had stored. */
export async function* stores({ folder, small, national }: Inputs): AsyncGenerator<Line> {
  const postgres = await startPostgres();
  try {
    for (const { name, plan, morning } of [small, national]) {
      const urls = {
        SQLite: `sqlite:${join(folder, `${name}.sqlite`)}`,
        PostgreSQL: await postgres.freshUrl(),
      };
      for (const [kind, store] of Object.entries(urls)) {
        const first = await startServe(['--store', store]);
        const before = await apply(first.url, posting(plan))
          .then(() => postInParts(first.url, morning))
          .then(first.status)
          .finally(first.stop);

        const started = performance.now();
        const second = await startServe(['--store', store]);
        const after = await second.status();
        const seconds = (performance.now() - started) / 1000;
        await second.stop();
        if (!after.ready || after.seq !== before.seq)
          throw new Error(`the restart on ${kind} lost its place`);
        const input = `${name}, after ${counted(before.input.applied, 'events')}`;
        yield { work: `Start-up from ${kind}`, input, seconds };
      }
    }
  } finally {
    await postgres.close();
  }
}
