import { expect, onTestFinished, test } from 'vitest';
import { table } from '../../src/cli/terminal.ts';

function onTerminal(columns: number | undefined) {
  const before = process.stdout.columns;
  Object.assign(process.stdout, { columns });
  onTestFinished(() => void Object.assign(process.stdout, { columns: before }));
}

test('columns line up by the room that their letters take', () => {
  onTerminal(undefined);
  const rows = [
    ['東京', 'a\u001bb'],
    ['Liège', ''],
  ];
  expect(table(['name', 'note'], rows, true)).toBe('name   note\n東京   a b\nLiège\n');
});

test('the last column wraps under itself, and loses nothing of a long word', () => {
  onTerminal(40);
  const [head, ...lines] = table(['id', 'text'], [['1', `two words ${'x'.repeat(50)}`]], true)
    .trimEnd()
    .split('\n');
  expect(head).toBe('id  text');
  expect(lines.every((line) => line.length < 40 && /^[1 ] {3}\S/.test(line))).toBe(true);
  expect(lines.join('').replaceAll(' ', '')).toBe(`1twowords${'x'.repeat(50)}`);
});
