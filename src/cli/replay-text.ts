import type { Comparison, Life, Period, Story, Verification } from '../../domain/replay/types.ts';
import { MINUTE } from '../../domain/time.ts';
import type { StoryQuestion } from '../replay/story.ts';
import { count, printable, table } from './terminal.ts';

const periodOf = ({ from, to, gaps }: Period): string =>
  `from ${from} to ${to}${gaps.length > 0 ? `, but for ${count(gaps.length, 'gap')}` : ''}`;

export function formatStory(story: Story, { of, id }: StoryQuestion): string {
  const rows = story.lines.map(({ time, kind, type, status, text, reason, change }) => [
    time.slice(5, 19).replace('T', ' '),
    change
      ? `${status} ${change.conflict.severity} ${type}`
      : status === 'applied'
        ? kind
        : `${status} ${kind}`,
    change?.conflict.id ?? '',
    reason ? `${text}. ${reason}` : text,
  ]);
  const found = rows.length > 0 ? count(rows.length, 'line') : 'Nothing is recorded';
  const lines = rows.length > 0 ? `${table(['Time', 'What', 'Conflict', 'Detail'], rows, true)}\n` : '';
  return `${lines}${found} about ${of} ${printable(id)}, ${periodOf(story)}.\n`;
}

export function formatVerification(verification: Verification): string {
  const { published, differences, first } = verification;
  const changes = `${count(published, 'change')} that the service published ${periodOf(verification)}`;
  if (!first) return `The replay gives exactly the ${changes}.\n`;
  return [
    `The replay differs in ${count(differences, 'step')} from the ${changes}.`,
    `The first is at ${first.time}.`,
    `  Published: ${printable(first.published ?? 'nothing more')}`,
    `  Replayed:  ${printable(first.replayed ?? 'nothing more')}\n`,
  ].join('\n');
}

export function formatComparison(comparison: Comparison): string {
  const { differences, same } = comparison;
  const lived = (life: Life | undefined): string =>
    life ? `${life.severity}, ${Math.ceil(life.secondsOpen / MINUTE)} min` : '';
  const rows = differences.map(({ difference, conflict, published, replayed }) => [
    conflict.dueAt.slice(5, 16).replace('T', ' '),
    difference,
    conflict.kind,
    lived(published),
    lived(replayed),
    conflict.message,
  ]);
  const head = ['Due', 'Would be', 'Kind', 'Was open', 'Would be open', 'What is wrong'];
  const counts = ['new', 'gone', 'changed'].map(
    (name) => `${differences.filter(({ difference }) => difference === name).length} ${name}`,
  );
  const summary = `Conflicts ${periodOf(comparison)}: ${counts.join(', ')}, ${same} the same.\n`;
  return rows.length > 0 ? `${table(head, rows, true)}\n${summary}` : summary;
}

/** What qualifies an answer, in whatever form that is printed. */
export function doubtsOf({
  gaps = [],
  unknownKinds = [],
  deviates,
}: Partial<Verification> & { readonly deviates?: true }): string[] {
  return [
    ...gaps.map(({ from, to, stopped }) =>
      stopped
        ? `From ${from} to ${to} the service was stopped, or cut off from its input.`
        : `From ${from} to ${to} the record is missing, or has nothing to start from. That time is left out.`,
    ),
    ...unknownKinds.map(
      (kind) => `The service had a rule ${kind}. To replay that too, give its --rule-module.`,
    ),
    ...(deviates
      ? [
          'These are the conflicts that were published, but the replay gave others. Is a --rule-module missing?',
        ]
      : []),
  ];
}
