import type { Page } from '../../domain/catalog.ts';
import { addressOf, ask } from './client.ts';
import { count, type Flags, table } from './terminal.ts';

export async function query(map: string, where: string | undefined, flags: Flags): Promise<void> {
  const parameters = new URLSearchParams({ where: where ?? '', limit: flags.limit ?? '' });
  const page = await ask<Page>(addressOf(flags), `/api/maps/${encodeURIComponent(map)}?${parameters}`);
  process.stdout.write(flags.json ? `${JSON.stringify(page)}\n` : formatPage(page, Boolean(flags.explain)));
}

function formatPage({ entries, total, explain }: Page, explained: boolean): string {
  const names = new Set(entries.flatMap((entry) => Object.keys(entry)));
  const hasMessage = names.delete('message');
  const head = [...names, ...(hasMessage ? ['message'] : [])];
  const rows = entries.map((entry) => head.map((name) => cell(Reflect.get(entry, name))));
  const shown = entries.length < total ? `The first ${entries.length.toLocaleString('en')} of ` : '';
  return [
    rows.length > 0 ? `${table(head, rows, hasMessage)}\n` : '',
    `${shown}${count(total, 'entry', 'entries')}.\n`,
    explained ? `Found by ${explain}.\n` : '',
  ].join('');
}

/** A list of objects shows as its length; `--json` has the rest. */
function cell(value: unknown): string {
  if (Array.isArray(value)) return typeof value[0] === 'object' ? String(value.length) : value.join(' ');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.values(value).map(cell).join(' ');
}
