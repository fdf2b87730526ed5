import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../mapstore/open.ts';
import { built, commandLine, PLAIN_ENV, ROOT } from '../cli/command.ts';
import { latest } from '../pipelines/running.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { delay, shuttle } from '../service/shuttle.ts';
import { ownTopics } from './on-kafka.ts';

const EXAMPLES = join(ROOT, 'examples/pipelines');

const example = (name, variables, ...flags) =>
  commandLine([process.execPath, 'dist/src/cli/main.js'], { env: { ...PLAIN_ENV, ...variables } }).start([
    'pipeline',
    'run',
    join(EXAMPLES, name),
    ...flags,
  ]);

test('the word count runs, and again from the start', async () => {
  const data = scratchFolder();
  for (const threads of ['1', '2']) {
    const { code, stdout, stderr } = await example('word-count.mjs', {}, '--data', data, '--threads', threads)
      .ended;

    expect([code, stderr]).toEqual([0, expect.stringMatching(/^Read 6 records and wrote \d+\.\n$/)]);
    expect(
      latest(
        stdout
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      ),
    ).toMatchObject({ door: 4, toilet: 2 });
  }
});

test('the word count over a watched folder takes in a new file', async () => {
  const [data, folder] = [scratchFolder(), scratchFolder()];
  const { stop } = example('word-count-watched.mjs', { REPORTS: folder }, '--data', data);

  writeFileSync(join(folder, 'today.txt'), 'Door jammed, door isolated\n');

  await eventually(async () => {
    const database = await openDatabase(`sqlite:${join(data, 'omloop.db')}`, { readonly: true });
    const rows = await database
      .read('SELECT word, times FROM omloop_pipeline_words')
      .finally(() => database.close());
    expect(Object.fromEntries(rows)).toEqual({ door: 2, jammed: 1, isolated: 1 });
  });
  expect(await stop('SIGTERM')).toMatchObject({ code: 0, stderr: 'Stopped. Read 1 record and wrote 3.\n' });
});

test('two topics go into a map, past a broken record', async () => {
  const { prefix, flags, create, produce } = ownTopics();
  const data = scratchFolder();
  const asMessages = (events) => events.map((event) => ({ value: JSON.stringify(event) }));
  await Promise.all(['train-events', 'material-events'].map(create));
  await produce('train-events', [{ value: '{' }, ...asMessages([delay(10)])]);
  await produce('material-events', asMessages(shuttle().filter(({ type }) => type === 'unit.set')));

  const { output, stop } = example(
    'two-topics.mjs',
    { OMLOOP_TOPIC_PREFIX: prefix },
    '--data',
    data,
    ...flags,
  );

  await eventually(() => expect(output.stdout).toContain('3 trips and units, 1 last heard of as delayed'));
  expect((await stop('SIGINT')).code).toBe(0);
  expect(
    JSON.parse(readFileSync(join(data, 'pipelines/default/two-topics.set-aside.jsonl'), 'utf8')),
  ).toMatchObject({
    stage: 'parse',
    origin: `${prefix}.train-events/0 at offset 0`,
    record: { value: '{' },
  });
});

test.each(readdirSync(EXAMPLES).filter((name) => name.endsWith('.mjs')))(
  'the graph of %s is DOT',
  async (name) => {
    const { code, stdout } = await built.run(['pipeline', 'graph', join(EXAMPLES, name)]);

    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^digraph pipeline \{\n {2}rankdir=LR;\n( {2}n\d \[label="([^"\\]|\\.)+", shape=\w+\];\n){4,}( {2}n\d -> n\d;\n){3,}\}\n$/,
    );
  },
);

test('a file that holds no pipeline is refused', async () => {
  const { code, stderr } = await built.run(['pipeline', 'run', scratchFile('a.mjs', 'export default 1')]);

  expect([code, stderr]).toEqual([2, expect.stringContaining('its default export is not a pipeline')]);
});
