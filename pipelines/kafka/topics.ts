export interface TopicNames {
  trainEvents: string;
  materialEvents: string;
  conflicts: string;
  deadLetters: string;
}

export interface TopicPartition {
  topic: string;
  partition: number;
}

export interface Offset extends TopicPartition {
  /** The offset of the first record that is still to be read. */
  next: number;
}

export function topicNames(prefix: string): TopicNames {
  return {
    trainEvents: `${prefix}.train-events`,
    materialEvents: `${prefix}.material-events`,
    conflicts: `${prefix}.conflicts`,
    deadLetters: `${prefix}.dead-letters`,
  };
}

export function inputTopics(prefix: string): string[] {
  const { trainEvents, materialEvents } = topicNames(prefix);
  return [trainEvents, materialEvents];
}

export function partitionName({ topic, partition }: TopicPartition): string {
  return `${topic}/${partition}`;
}
