import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KafkaNode } from '../servers/kafka.ts';
import type { Trial } from './trial.ts';
import { insist, until } from './until.ts';
import type { Figures } from './verdict.ts';

/** Moves the leader of every partition of ours, and kills and restarts each of the brokers given. */
export async function upsetBrokers(trial: Trial, victims: KafkaNode[]): Promise<Figures> {
  const { service, load, random } = trial;
  let moved = 0;
  for (const node of victims) {
    await sleep(random.between(200, 800));
    moved += await moveLeaders(trial);
    await service.ready();
    await sleep(random.between(200, 800));
    await node.kill();
    await sleep(random.between(0, 4000));
    assert.equal((await load.command(load.swap())).status, 202, 'commands go on without Kafka');
    await node.start();
    await until('every replica to catch up', async () =>
      (await partitionsOf(trial)).every(({ isr, replicas }) => isr.length === replicas.length),
    );
    await service.ready();
  }
  return { 'brokers restarted': victims.length, 'leaders moved': moved };
}

async function partitionsOf({ topics: { admin, inputs, conflicts, deadLetters } }: Trial) {
  const { topics } = await insist(() =>
    admin.fetchTopicMetadata({ topics: [...inputs, conflicts, deadLetters] }),
  );
  return topics.flatMap(({ name, partitions }) => partitions.map((each) => ({ topic: name, ...each })));
}

/** A leader that is no longer a replica has to hand over. It is then made a follower. */
async function moveLeaders(trial: Trial): Promise<number> {
  const before = await partitionsOf(trial);
  for (const follows of [false, true]) {
    const wanted = before.map(({ topic, partitionId, leader, replicas }) => ({
      topic,
      partition: partitionId,
      replicas: [...replicas.filter((id) => id !== leader), ...(follows ? [leader] : [])],
    }));
    for (const { topic, ...assignment } of wanted) {
      const topics = [{ topic, partitionAssignment: [assignment] }];
      await insist(() => trial.topics.admin.alterPartitionReassignments({ topics }));
    }
    await until('the leaders to move', async () =>
      (await partitionsOf(trial)).every(({ topic, partitionId, leader, isr }) => {
        const { replicas } = wanted.find((each) => each.topic === topic && each.partition === partitionId);
        return leader === replicas[0] && isr.length === replicas.length;
      }),
    );
  }
  return before.length;
}
