/**
 * `from(source).map().filter().flatMap().groupBy().window().aggregate().to(sink).run()`
 *
 * ```ts
 * await from(ownEvents())
 *   .filter((record) => record.kind === 'arrival')
 *   .groupBy((record) => [record.line, record.station])
 *   .window(tumbling(900, { time: (record) => record.time, early: true }))
 *   .aggregate(count())
 *   .to(callback((totals) => console.log(totals))) // { key, start, end, value, final }
 *   .run({ store: 'sqlite:omloop.db', signal });
 * ```
 */
export { type Aggregate, count, mean, sum } from './aggregates.ts';
export type { Total, WindowTotal } from './aggregation.ts';
export type {
  Batch,
  Fault,
  Reading,
  RunOptions,
  Sink,
  Source,
  Summary,
  Writer,
  Writing,
} from './contracts.ts';
export { type FileOptions, files } from './files.ts';
export { type Flow, from, type Grouped, type Windowed } from './flow.ts';
export { kafkaTopic } from './kafka-sink.ts';
export { kafkaTopics } from './kafka-source.ts';
export type { Key } from './key-numbers.ts';
export type { Pipeline } from './pipeline.ts';
export { runFile } from './pipeline-file.ts';
export { callback, gridMap, log } from './sinks.ts';
export { StageError } from './stage.ts';
export { watchedFolder } from './watched-folder.ts';
export { sliding, tumbling, type WindowOptions, type Windows } from './windows.ts';
export { words } from './words.ts';
