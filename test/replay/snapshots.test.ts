import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../domain/engine.ts';
import { parseEvent } from '../../domain/events/parse.ts';
import { takeStep } from '../../domain/journal.ts';
import { RULES } from '../../domain/rules/index.ts';
import { HOUR } from '../../domain/time.ts';
import { packr } from '../../mapstore/batch-statements.ts';
import { Replay } from '../../src/replay/replay.ts';
import { stories } from '../domain/stories.ts';

const numRuns = Number(process.env.OMLOOP_RUNS ?? 3);
const seed = Number(process.env.OMLOOP_SEED ?? 2);

/** An engine as a replay makes it from a snapshot, which unlike a restart has no review. */
function fromSnapshot({ durable, railway: { settings } }: Engine) {
  const entries = durable.flatMap((map) =>
    [...map.keys()]
      .sort()
      .map((key) => [map.name, key, packr.pack(map.codec?.encode(map.get(key)) ?? map.get(key))]),
  );
  return new Replay({ stream: '', batch: 0, time: 0, seq: 0, settings }, entries, { rules: RULES }).engine;
}

test('from a snapshot at any point, each later step gives the same changes to the letter', {
  timeout: 0,
}, () => {
  const property = fc.property(stories, (story) => {
    const live = new Engine({ retentionSeconds: 6 * HOUR });
    const replays: Engine[] = [];
    for (const [index, told] of story.entries()) {
      const first = told.tick
        ? { tick: told.tick }
        : { wall: live.now, arrivals: [{ event: parseEvent(told) }] };
      for (const step of [first, { sweep: live.now }]) {
        const published = JSON.stringify(takeStep(live, step).changes);
        for (const replay of replays)
          expect(JSON.stringify(takeStep(replay, packr.unpack(packr.pack(step))).changes)).toBe(published);
      }
      if (index % 3 === 0 && replays.push(fromSnapshot(live)) > 4) replays.shift();
    }
  });
  fc.assert(property, { numRuns, seed });
});
