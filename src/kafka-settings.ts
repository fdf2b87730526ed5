import { readFileSync } from 'node:fs';
import { Refusal } from '../domain/refusal.ts';
import type { KafkaSettings } from '../pipelines/kafka/settings.ts';
import type { Config } from './config.ts';

/** A password goes over TLS, unless that is turned off in so many words. */
export function kafkaSettings(config: Config): KafkaSettings {
  const { kafkaUser: username, kafkaPassword: password, kafkaCa, kafkaCert, kafkaKey } = config;
  if (!username !== !password) throw new Refusal('--kafka-user and --kafka-password must come together');
  if (!kafkaCert !== !kafkaKey) throw new Refusal('--kafka-cert and --kafka-key must come together');
  const tls = config.kafkaTls ?? Boolean(username ?? kafkaCa ?? kafkaCert);
  return {
    brokers: config.kafka,
    topicPrefix: config.topicPrefix,
    createTopics: config.createTopics,
    ssl: tls && { ca: pem(kafkaCa), cert: pem(kafkaCert), key: pem(kafkaKey) },
    sasl: username && password ? { mechanism: config.kafkaSasl, username, password } : undefined,
  };
}

function pem(path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    throw new Refusal(`cannot read a PEM file for Kafka: ${(error as NodeJS.ErrnoException).code}`);
  }
}
