// Follows the open conflicts: a snapshot over HTTP, then the changes after it from Kafka.
//   npm install kafkajs && node kafka-subscriber.mjs localhost:9092 http://127.0.0.1:8080
import { randomUUID } from 'node:crypto';
import kafkajs from 'kafkajs';

const [brokers = 'localhost:9092', url = 'http://127.0.0.1:8080', topic = 'omloop.conflicts'] =
  process.argv.slice(2);
const token = process.env.OMLOOP_TOKEN;

async function takeSnapshot() {
  const response = await fetch(`${url}/api/conflicts`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  if (!response.ok) throw new Error(`${url} answers ${response.status}`);
  const { stream, seq, conflicts } = /** @type {import('omloop').Snapshot} */ (await response.json());
  console.log(`snapshot ${seq}: ${conflicts.length} open`);
  return { stream, seq, open: new Map(conflicts.map((conflict) => [conflict.id, conflict])) };
}

let state = await takeSnapshot();
const formerStreams = new Set();

/** @param {import('omloop').Change} record */
async function follow({ stream, seq, change, conflict }) {
  if (formerStreams.has(stream)) return;
  // Another history, or a gap: only a new snapshot tells what is open now.
  if (stream !== state.stream || seq > state.seq + 1) state = await takeSnapshot();
  if (stream !== state.stream) formerStreams.add(stream);
  if (stream !== state.stream || seq <= state.seq) return;
  state.seq = seq;
  if (change === 'closed') state.open.delete(conflict.id);
  else state.open.set(conflict.id, conflict);
  console.log(`${change} ${seq}: ${state.open.size} open. ${conflict.message}`);
}

const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.ERROR });
// This is read_committed. Without it, the changes of a transaction that was aborted would come twice.
const consumer = kafka.consumer({ groupId: `conflicts-${randomUUID()}`, readUncommitted: false });
await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });
await consumer.run({
  autoCommit: false,
  eachMessage: ({ message }) => follow(JSON.parse(String(message.value))),
});
