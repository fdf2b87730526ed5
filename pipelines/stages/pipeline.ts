import type { RunOptions, Sink, Source, Summary } from './contracts.ts';
import { run } from './run.ts';
import type { Stage } from './stage.ts';

/** It holds no state, and can be run any number of times. */
export class Pipeline {
  readonly source: Source<unknown>;
  readonly stages: readonly Stage[];
  readonly sink: Sink<unknown>;

  constructor(source: Source<unknown>, stages: readonly Stage[], sink: Sink<unknown>) {
    this.source = source;
    this.stages = stages;
    this.sink = sink;
  }

  /** Resolves when the input ends or the signal aborts. */
  run(options: RunOptions = {}): Promise<Summary> {
    return run(this, options);
  }

  /** In Graphviz's DOT language. */
  graph(): string {
    const parts = [this.source, ...this.stages, this.sink];
    const nodes = parts.map(({ name }, index) => {
      const label = name.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
      const shape = index === 0 || index === parts.length - 1 ? 'cylinder' : 'box';
      return `  n${index} [label="${label}", shape=${shape}];\n`;
    });
    const edges = parts.slice(1).map((_, index) => `  n${index} -> n${index + 1};\n`);
    return `digraph pipeline {\n  rankdir=LR;\n${nodes.join('')}${edges.join('')}}\n`;
  }
}
