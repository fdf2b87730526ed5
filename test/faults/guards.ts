import assert from 'node:assert/strict';
import { copyBuild, type Patch } from './build.ts';
import { type Run, SCENARIOS } from './scenarios.ts';
import type { Figures } from './verdict.ts';

/** A guard of the product, the patch that switches it off, and how a scenario must then fail. */
interface Guard extends Patch {
  readonly scenario: keyof typeof SCENARIOS;
  readonly size: Partial<Run>;
  readonly caught: RegExp;
}

export const GUARDS = {
  'without-offsets': {
    file: 'src/term.js',
    from: 'await store.offsets()',
    to: '[]',
    scenario: 'kills-sqlite',
    size: { kills: 2 },
    caught: /^equal state:[\s\S]*^every record once:/m,
  },
  'without-cursor': {
    file: 'pipelines/kafka/sink.js',
    from: 'cursor?.stream === this.#options.stream',
    to: 'false',
    scenario: 'kills-sqlite',
    size: { kills: 1 },
    caught: /^every seq once:/m,
  },
  'without-settling': {
    file: 'src/loop/loop.js',
    from: "while (error.kind === 'in-doubt')",
    to: 'while (false)',
    scenario: 'outages-postgres',
    size: { rounds: 1, outages: ['reply dropped'] },
    caught: /^answers hold: \S+ got 503, and was applied 1 times/m,
  },
  'without-rollback': {
    file: 'src/loop/loop.js',
    from: 'if (!(await this.#write(batch, inputs)))',
    to: 'if (!(await this.#write(batch, inputs)) && (this.engine.grid.commit(proposal), true))',
    scenario: 'outages-sqlite',
    size: { rounds: 1 },
    caught: /^each attempt is rolled back/,
  },
  'without-waiting': {
    file: 'src/loop/loop.js',
    from: 'this.queue.push(input, { resolve, reject });',
    to: 'this.queue.push(input, { resolve, reject }); resolve();',
    scenario: 'outages-postgres',
    size: { rounds: 1, outages: ['silent'] },
    caught: /^answers hold: \S+ got 202, and was applied 0 times/m,
  },
  'without-isolation': {
    file: 'pipelines/kafka/record-batches.js',
    from: 'aborting.has(producerId)',
    to: 'false',
    scenario: 'bad-input',
    size: { malformed: 250 },
    caught: /^equal state:[\s\S]*^every record once:/m,
  },
  'without-doubt': {
    file: 'src/loop/queue.js',
    from: 'new InDoubt(reason)',
    to: 'new Unavailable(reason)',
    scenario: 'stop-in-doubt',
    size: {},
    caught: /^answers hold: \S+ got 503, and was applied 1 times/m,
  },
  'without-fence': {
    file: 'pipelines/kafka/transactions.js',
    from: 'transactionalId: name',
    to: 'transactionalId: name + process.pid',
    times: 2,
    scenario: 'leader-frozen',
    size: { rounds: 1, freezes: ['writing'] },
    caught: /^every seq once:/m,
  },
} satisfies Record<string, Guard>;

/** Throws unless the scenario fails, and for the right reason, on a copy of the build that lacks the guard. */
export async function catchWithout(guard: Guard, run: Run): Promise<Figures> {
  const patched = copyBuild(run.scratch, run.build, guard);
  const failure = await SCENARIOS[guard.scenario]({ ...run, ...guard.size, patched }).then(
    () => assert.fail('the scenario passed without the guard'),
    (error) => error,
  );
  assert.match(failure.message, guard.caught);
  return { 'caught by': failure.pledges?.join(', ') ?? failure.message.split(/\n| \(/)[0] };
}
