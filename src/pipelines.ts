export { Refusal } from '../domain/refusal.ts';
export type { ArchiveRecord } from '../pipelines/archive/record.ts';
export type { KafkaRecord } from '../pipelines/kafka/record.ts';
export * from '../pipelines/stages/index.ts';
export { type OwnEventsOptions, ownEvents } from './pipelines/own-events.ts';
export { type SqlColumns, sqlTable } from './pipelines/sql-table.ts';
