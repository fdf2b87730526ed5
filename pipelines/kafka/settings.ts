import type { ConnectionOptions } from 'node:tls';

export interface KafkaSettings {
  /** Each as `host:port`. */
  brokers: string[];
  topicPrefix: string;
  /** Topics to read besides the two for events. */
  otherTopics?: readonly string[];
  /** Whether a missing topic is created, or reported. */
  createTopics: boolean;
  ssl?: boolean | ConnectionOptions;
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
}

export type Log = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>;
