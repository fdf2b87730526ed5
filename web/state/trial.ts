import { create } from 'zustand';
import type { Trial } from '../../domain/desk/types.ts';
import { type Answer, type Entry, post, postEvents, prepare } from './commands.ts';
import { useLive } from './live.ts';

interface WhatIf {
  /** Undefined while there is no what-if. */
  readonly label?: string;
  readonly events: readonly object[];
  readonly entry?: Entry;
  /** The service's clock when it was asked. */
  readonly at: number;
  /** Undefined until the service has answered, and where it could not. */
  readonly answer?: Trial;
  readonly failure?: Extract<Answer<Trial>, { ok: false }>;
  /** The key of the command that applies it. */
  readonly command?: string;
}

const NONE: WhatIf = { events: [], at: 0 };

export const useTrial = create<WhatIf>(() => NONE);

/** Asks what the events would do, which no other desk sees. Resolves with the reason if they are refused. */
export async function tryOut(
  label: string,
  events: readonly object[],
  entry?: Entry,
): Promise<string | undefined> {
  const asked: WhatIf = { label, events, entry, at: useLive.getState().now };
  useTrial.setState(asked, true);
  const answer = await postEvents<Trial>('api/what-if', events);
  if (useTrial.getState() === asked)
    useTrial.setState(answer.ok ? { answer: answer.body } : { failure: answer });
  return !answer.ok && answer.refused ? answer.detail : undefined;
}

/** A fix's events say when and on what it was checked, which would keep it stale. What was typed stays as it is. */
export function tryAgain(): void {
  const { label, events, entry } = useTrial.getState();
  const unbound = { at: undefined, basis: undefined, versions: undefined };
  if (label !== undefined)
    void tryOut(label, entry ? events : events.map((event) => ({ ...event, ...unbound })), entry);
}

export function applyTrial(): void {
  const { label, answer, entry } = useTrial.getState();
  if (label === undefined || !answer) return;
  const command = prepare(label, answer.events, entry);
  useTrial.setState({ command: command.key });
  void post(command);
}

export function dropTrial(): void {
  useTrial.setState(NONE, true);
}
