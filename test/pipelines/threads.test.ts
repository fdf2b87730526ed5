import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromSource, ROOT } from '../cli/command.ts';
import { scratchFile, scratchFolder } from '../scratch.ts';

function pipelineFile(stages, lastLine = '') {
  const folder = scratchFolder();
  for (let file = 0; file < 6; file++) {
    const lines = Array.from({ length: 500 }, (_, line) => `${(line * 7 + file) % 100}\n`);
    writeFileSync(join(folder, `${file}.txt`), lines.join('') + lastLine);
  }
  const file = scratchFile(
    'job.mjs',
    `import { existsSync, writeFileSync } from 'node:fs';
    import { isMainThread } from 'node:worker_threads';
    import { count, files, from, log, tumbling } from '${join(ROOT, 'src/pipelines.ts')}';
    // The main thread waits at its first line until another has one too.
    const mark = import.meta.filename + '.shared';
    let met = !process.argv.includes('--threads') && isMainThread;
    function meet() {
      if (!met && !isMainThread) writeFileSync(mark, '');
      while (!met && !existsSync(mark));
      return (met = true);
    }
    export default from(files('${folder}', { settleSeconds: 0 })).filter(meet).map((line) => JSON.parse(line))${stages}.to(log());`,
  );
  return (...flags) => fromSource.run(['pipeline', 'run', file, '--data', scratchFolder(), ...flags]);
}

const sorted = ({ stdout }) => stdout.trim().split('\n').sort();

test('threads give what one thread gives, and name the same broken lines', async () => {
  const run = pipelineFile(
    '.groupBy((n) => n % 3).window(tumbling(10, { time: (n) => n })).aggregate(count())',
    '{',
  );

  const [alone, shared] = await Promise.all([run(), run('--threads', '2')]);

  expect(sorted(alone)).toHaveLength(30);
  expect(sorted(shared)).toEqual(sorted(alone));
  expect(shared.code).toBe(1);
  expect(shared.stderr).toMatch(/Read 3,006 records and wrote 30; set 6 aside in .*job.set-aside.jsonl/);
  expect(shared.stderr.match(/\d.txt:501/g)).toHaveLength(6);
});

test('an error in another thread names its stage and line', async () => {
  const run = pipelineFile(
    ".map((n) => (isMainThread ? n : n.a.b), 'odd').groupBy((n) => n).aggregate(count())",
  );

  const { code, stdout, stderr } = await run('--threads', '2');

  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^omloop: stage "odd" failed on .*\d.txt:1: Cannot read.*\n +at .*job.mjs/);
});

test('threads are refused where their work cannot be merged', async () => {
  expect(await pipelineFile('')('--threads', '2')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('an aggregate that has merge'),
  });
});
