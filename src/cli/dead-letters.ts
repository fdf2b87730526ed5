import type { CommandOutcome, DeadLetters } from '../../domain/api.ts';
import { Refusal } from '../../domain/refusal.ts';
import { addressOf, ask } from './client.ts';
import { count, type Flags, printable, table } from './terminal.ts';

export async function deadLetters(flags: Flags & { readonly resend?: readonly string[] }): Promise<void> {
  const address = addressOf(flags);
  if (flags.resend) {
    for (const seq of flags.resend)
      process.stdout.write(`${seq}: ${printable(await resend(address, seq))}\n`);
    return;
  }
  const parameters = new URLSearchParams({ after: flags.after ?? '', limit: flags.limit ?? '' });
  const page = await ask<DeadLetters>(address, `/api/dead-letters?${parameters}`);
  const rows = page.deadLetters.map(({ seq, at, origin, reason }) => [
    String(seq),
    `${at.slice(0, 19)}Z`,
    Object.values(origin).join(' '),
    reason,
  ]);
  const listing = rows.length > 0 ? `${table(['seq', 'at', 'origin', 'reason'], rows, true)}\n` : '';
  process.stdout.write(
    flags.json
      ? `${JSON.stringify(page)}\n`
      : `${listing}${rows.length} of ${count(page.seq, 'dead letter')}.\n`,
  );
}

/** Says what became of it. */
async function resend(address: string, seq: string): Promise<string> {
  try {
    const path = `/api/dead-letters/${encodeURIComponent(seq)}/resend`;
    const { command } = await ask<{ command: string }>(address, path, { method: 'POST' });
    const { status, rejected, waiting } = await ask<CommandOutcome>(address, `/api/commands/${command}`);
    if (rejected.length + waiting.length > 0) process.exitCode = 2;
    return [status, ...rejected, ...waiting].join(': ');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    process.exitCode = 2;
    return `not sent: ${error.message}`;
  }
}
