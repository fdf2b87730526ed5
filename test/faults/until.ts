import { setTimeout as sleep } from 'node:timers/promises';

/** Far beyond any recovery, so that a busy machine does not fail a trial. */
const PATIENCE_MS = 120_000;

/** Asks until the answer is truthy, and gives it. */
export async function until<Answer>(
  awaited: string,
  ask: () => Answer | Promise<Answer>,
): Promise<NonNullable<Answer>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`waited in vain for ${awaited}`);
}

/** Repeats a request to servers that may be restarting. */
export async function insist<Answer>(request: () => Promise<Answer>): Promise<Answer> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(200)) {
    try {
      return await request();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
