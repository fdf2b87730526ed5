export { KafkaProbe } from './probe.ts';
export { type Encoding, openSender, type Sender } from './sender.ts';
export type { KafkaSettings, Log } from './settings.ts';
export { type Channel, KafkaSink, type OutboxRecord, type SinkOptions } from './sink.ts';
export { type KafkaRecord, KafkaSource, type SourceOptions, type SourceStatus } from './source.ts';
export { type Offset, topicNames } from './topics.ts';
