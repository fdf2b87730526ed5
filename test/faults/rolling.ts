import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Listener } from './listener.ts';
import { readyAs } from './nodes.ts';
import { readStore } from './stored.ts';
import type { Trial } from './trial.ts';
import { until } from './until.ts';
import type { Figures } from './verdict.ts';

/** Restarts every node with SIGTERM, each when it leads if it can, while a client of each listens and sends commands. */
export async function restartInTurn(trial: Trial, rounds: number): Promise<Figures> {
  const { nodes, load, store } = trial;
  const listeners = nodes.map((_, index) => new Listener(`listener-${index}`, nodes, index));
  try {
    await until('the snapshots', () => listeners.every(({ snapshots }) => snapshots.length > 0));
    const sent = await rollWhileSending(trial, listeners, rounds);
    await load.pause();
    await trial.settle();

    const refused = [...load.commands.values()].filter(({ status, stopping }) => status !== 202 && !stopping);
    assert.deepEqual(refused, [], 'only a node that is stopping refuses a command');
    const changes = (await readStore(store)).changes.map((text) => JSON.parse(text));
    for (const listener of listeners) {
      const { client, snapshots, outcomes } = listener;
      await until(`the last change at ${client}`, () => listener.seq >= changes.length);
      assert.equal(snapshots.length, 1, `${client} gets no new snapshot`);
      assert.deepEqual(listener.changes, changes.slice(snapshots[0]), `${client} gets every seq once`);
      const own = sent.get(listener);
      await until(`the outcomes of ${client}`, () => own.every((id) => outcomes.has(id)));
      assert.deepEqual(outcomes, new Set(own), `${client} gets only its own outcomes`);
    }
    return {
      restarts: rounds * nodes.length,
      resumptions: listeners.reduce((sum, { connections }) => sum + connections - 1, 0),
      outcomes: [...sent.values()].flat().length,
    };
  } finally {
    for (const listener of listeners) listener.close();
  }
}

/** Gives the ids of each listener's commands. */
async function rollWhileSending(
  { nodes, load, random }: Trial,
  listeners: Listener[],
  rounds: number,
): Promise<Map<Listener, string[]>> {
  const sent = new Map(listeners.map((listener) => [listener, [] as string[]]));
  let serving = nodes;
  let rolling = true;
  let underWay: Promise<unknown> = Promise.resolve();
  const send = async (listener: Listener): Promise<void> =>
    void sent.get(listener).push(await load.commandOf(listener.client, random.pick(serving)));
  const keepSending = async (): Promise<void> => {
    for (; rolling; await sleep(50)) {
      underWay = Promise.all(listeners.map(send));
      await underWay;
    }
  };

  const roll = async (): Promise<void> => {
    for (let round = 0; round < rounds; round++) {
      for (const due = new Set(nodes); due.size > 0;) {
        const leader = await readyAs('leader', nodes);
        const node = due.has(leader) ? leader : [...due][0];
        due.delete(node);
        // Only its answer tells a listener's commands apart. The load's own go on to this node.
        serving = nodes.filter((other) => other !== node);
        await underWay;
        assert.equal(await node.stop(), 0, 'SIGTERM ends a node cleanly');
        node.start();
        await node.ready('any');
        serving = nodes;
      }
    }
  };
  await Promise.all([
    keepSending(),
    roll().finally(() => {
      rolling = false;
    }),
  ]);
  return sent;
}
