import { Refusal } from '../../domain/refusal.ts';
import type { KafkaRecord } from '../kafka/record.ts';
import type { KafkaSettings } from '../kafka/settings.ts';
import { type Offset, partitionName } from '../kafka/topics.ts';
import type { Servers, Source } from './contracts.ts';
import { Handover } from './handover.ts';

export function settingsFor(topics: readonly string[], { kafka }: Servers): KafkaSettings {
  const unfit = topics.find((topic) => !/^[\w.-]{1,249}$/.test(topic));
  if (unfit !== undefined) throw new Refusal(`"${unfit}" is not the name of a Kafka topic`);
  if (!kafka?.brokers.length) throw new Refusal(`no Kafka brokers are given for ${topics.join(', ')}`);
  return { topicPrefix: '', createTopics: true, ...kafka };
}

/** The committed records of some topics, from their beginning, each partition in its order. It waits for a missing topic. */
export function kafkaTopics(...topics: [string, ...string[]]): Source<KafkaRecord> {
  const name = `kafka ${topics.toSorted().join(', ')}`;
  return {
    name,
    async *read(reading) {
      const settings = { ...settingsFor(topics, reading), createTopics: false };
      const { KafkaSource } = await import('../kafka/source.ts');
      const position = (reading.position as Map<string, Offset> | undefined) ?? new Map<string, Offset>();
      const fetched = new Handover<KafkaRecord>(name);
      const onRecords = (records: KafkaRecord[]): Promise<void> => fetched.give({ records });
      const consumer = new KafkaSource(settings, {
        topics,
        offsets: [...position.values()],
        log: reading.log,
        onRecords,
      });
      const behind = (): string[] => consumer.backlog() ?? topics;
      consumer.start();
      try {
        for await (const batch of fetched.read(reading)) {
          const last = batch.records.at(-1);
          if (!last) {
            yield { records: [], behind };
            continue;
          }
          const lane = partitionName(last);
          const place = ({ offset }: KafkaRecord): string => `${lane} at offset ${offset}`;
          const damaged = batch.records.filter(({ fault }) => fault);
          for (const record of damaged)
            reading.setAside({ origin: place(record), reason: `${record.fault}` });
          const records = damaged.length > 0 ? batch.records.filter(({ fault }) => !fault) : batch.records;
          position.set(lane, { topic: last.topic, partition: last.partition, next: last.offset + 1 });
          yield { records, position, lane, behind, origin: (index) => place(records[index]) };
        }
      } finally {
        await consumer.stop();
      }
    },
  };
}
