import type { Engine } from '../domain/engine.ts';
import { type Chain, candidatesFor, extended } from '../domain/fixes/chains.ts';
import { type Question, taskFor } from '../domain/fixes/search.ts';

/**
 * The lowest cost of any sound chain of up to `longest` moves for one conflict. Each step is any option of any
 * move, for that conflict or for any loose end of the steps before. Undefined if that takes too many trials.
 */
export function optimumOf(
  engine: Engine,
  question: Question,
  longest: number,
  mostTrials: number,
): number | undefined {
  const usual = taskFor(engine, question);
  const task = { ...usual, effort: { ...usual.effort, options: Infinity } };
  const [{ id: asked }] = question.conflicts;
  let lowest = Infinity;

  function exhaust(stem: Pick<Chain, 'prospect' | 'steps'>, ids: readonly string[]): void {
    for (const id of new Set(ids)) {
      for (const candidate of task.trials.look(stem.prospect, () => candidatesFor(task, id)).flat()) {
        if (task.trials.count > mostTrials) return;
        const chain = extended(task, asked, stem, id, candidate);
        if (chain?.score.sound) lowest = Math.min(lowest, chain.score.cost);
        if (chain && chain.steps.length < longest)
          exhaust(chain, [asked, ...chain.score.looseEnds.map((end) => end.id)]);
      }
    }
  }

  exhaust({ prospect: { events: [] }, steps: [] }, [asked]);
  return task.trials.count > mostTrials ? undefined : lowest;
}
