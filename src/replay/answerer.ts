// The process that answers a `Replayer`'s questions, one at a time.

import { on } from 'node:events';
import { detailsOf, planFindingsOf } from '../../domain/desk/details.ts';
import { explain } from '../../domain/explanations/explain.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Config } from '../config.ts';
import { conflictsCsv } from '../conflicts-csv.ts';
import { loadRules } from '../rule-modules.ts';
import { Extent } from './extent.ts';
import { frameAt, Moments, snapshotAt } from './moments.ts';
import type { Asked, Question, Reply } from './replayer.ts';
import { NotRecorded, Sources } from './sources.ts';
import { Stories } from './story.ts';

interface Parts {
  readonly sources: Sources;
  readonly moments: Moments;
  readonly stories: Stories;
}

async function open(config: Config): Promise<Parts> {
  const sources = await Sources.open(config);
  const moments = new Moments(sources, { rules: await loadRules(config), rewinds: true });
  return { sources, moments, stories: new Stories(sources) };
}

async function answer(
  { sources, moments, stories }: Parts,
  question: Question,
  zone: string,
): Promise<unknown> {
  sources.refresh();
  const extent = await Extent.of(sources, zone);
  if (question.ask === 'span') return extent.span(sources);
  if (question.ask === 'story') return stories.tell(question, extent);
  const time = extent.read(question.at);
  const replay = await moments.at(time, extent);
  switch (question.ask) {
    case 'conflicts':
      return snapshotAt(replay, time, extent);
    case 'csv':
      return conflictsCsv(snapshotAt(replay, time, extent).conflicts);
    case 'picture':
      return frameAt(replay, time, extent);
    case 'findings':
      return planFindingsOf(replay.engine, question.offset, question.limit);
    case 'details':
      return detailsOf(replay.engine, question.of, question.id) ?? missing('such trip, station or unit');
    case 'explanation':
      return explain(replay.engine, question.id, question.language) ?? missing('such open conflict');
  }
}

function missing(what: string): never {
  throw new NotRecorded(`there was no ${what} then`);
}

process.on('disconnect', () => process.exit());
let parts: Parts | undefined;
for await (const [asked] of on(process, 'message')) {
  const { config, question, timeZone } = asked as Asked;
  let reply: Reply;
  try {
    parts ??= await open(config);
    const body = await answer(parts, question, timeZone);
    reply = { body: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)) };
  } catch (error) {
    const code =
      error instanceof NotRecorded
        ? 'not-found'
        : error instanceof Refusal
          ? 'invalid-request'
          : 'unavailable';
    reply = { code, detail: (error as Error).message };
  }
  process.send?.(reply);
}
