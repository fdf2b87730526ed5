import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import { zoneShown } from '../../domain/desk/views.ts';
import type { Language } from '../../domain/language.ts';
import type { Config } from '../config.ts';
import type { PastParts } from '../http/past.ts';
import { Problem } from '../http/problem.ts';
import { lower } from '../priority.ts';
import type { StoryQuestion } from './story.ts';

type AboutMoment =
  | { readonly ask: 'conflicts' | 'csv' | 'picture' }
  | { readonly ask: 'findings'; readonly offset?: number; readonly limit?: number }
  | { readonly ask: 'details'; readonly of: string; readonly id: string }
  | { readonly ask: 'explanation'; readonly id: string; readonly language: Language };

export type Question =
  | { readonly ask: 'span' }
  | ({ readonly ask: 'story' } & StoryQuestion)
  | (AboutMoment & { readonly at: string });

/** What a service and its answering process tell each other. */
export interface Asked {
  readonly config: Config;
  readonly question: Question;
  readonly timeZone: string;
}
export type Reply = { readonly body: Buffer } | { readonly code: Problem['code']; readonly detail: string };

const PROCESS = new URL(`./answerer${extname(import.meta.url)}`, import.meta.url);

export const MOST_QUESTIONS = 32;
const KEPT_MILLISECONDS = 3 * 60_000;
const LONGEST_MILLISECONDS = 2 * 60_000;

/**
 * Passes questions about the past, one at a time, to a process of low priority. That keeps its engine between
 * them, and is ended when none has come for a while, which frees all that it took.
 */
export class Replayer {
  readonly #parts: PastParts;
  #child: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #questions = 0;

  constructor(parts: PastParts) {
    this.#parts = parts;
    parts.signal.addEventListener('abort', () => this.#end());
  }

  /** Gives JSON, or CSV. A question that is no longer wanted when its turn comes is dropped. */
  async ask(question: Question, isWanted: () => boolean): Promise<Buffer> {
    if (this.#questions >= MOST_QUESTIONS)
      throw new Problem('rate-limited', 'too many questions about the past are waiting', { retryAfter: 2 });
    this.#questions++;
    const turn = this.#turn.then(() => this.#pass(question, isWanted)).finally(() => this.#questions--);
    this.#turn = turn.catch(() => {});
    return turn;
  }

  async #pass(question: Question, isWanted: () => boolean): Promise<Buffer> {
    const { config, loop, log, signal } = this.#parts;
    if (signal.aborted || !isWanted()) throw new Problem('unavailable', 'the question was dropped');
    this.#child ??= this.#start();
    const child = this.#child;
    this.#endAfter(LONGEST_MILLISECONDS);
    const { promise, resolve } = Promise.withResolvers<Reply>();
    const fail = (): void =>
      resolve({ code: 'unavailable', detail: 'the replay took too long, or its process ended' });
    child.once('message', resolve).once('close', fail);
    child.send({ config, question, timeZone: zoneShown(loop.engine, loop.now) } satisfies Asked);
    const reply = await promise;
    child.off('close', fail);
    this.#endAfter(KEPT_MILLISECONDS);
    if ('body' in reply) return reply.body;
    if (reply.code === 'unavailable' && !signal.aborted) {
      log.warn({ reason: reply.detail }, 'a replay failed');
      // Its engine may be half way through a step.
      this.#end();
    }
    throw new Problem(reply.code, reply.detail);
  }

  #start(): ChildProcess {
    const child = fork(PROCESS, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'], serialization: 'advanced' });
    return child
      .on('spawn', () => lower(child.pid))
      .on('error', ({ message }) => this.#parts.log.warn({ reason: message }, 'a replay failed'))
      .on('close', () => {
        if (this.#child === child) this.#child = undefined;
      });
  }

  #endAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#end(), milliseconds).unref();
  }

  #end(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }
}
