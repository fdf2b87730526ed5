import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { CommandOutcome } from '../../domain/api.ts';
import { newId } from './ids.ts';
import { storageKey } from './networks.ts';
import { usePreferences } from './view.ts';

const TIMEOUT_MILLISECONDS = 15_000;

/** What was typed in a report's form, by field. `kind` names the form. */
export type Entry = Readonly<Record<string, string>>;

export interface Command {
  /** The id of its first event. */
  readonly key: string;
  readonly label: string;
  readonly events: readonly object[];
  readonly entry?: Entry;
  /** An `unconfirmed` post may or may not have arrived. */
  readonly post: 'sending' | 'accepted' | 'refused' | 'unconfirmed';
  /** Why the service did not take it. */
  readonly detail?: string;
  /** The service's id for it. */
  readonly id?: string;
  readonly outcome?: CommandOutcome;
}

/** Names this tab to the service, which pushes it the outcomes of its commands. */
export const CLIENT: string = sessionStorage.getItem('omloop-client') ?? newId();
sessionStorage.setItem('omloop-client', CLIENT);

/** This tab's commands, oldest first, until they are dismissed. A reload keeps those that need an eye. */
export const useCommands = create<{ readonly commands: readonly Command[] }>()(
  persist(() => ({ commands: [] as readonly Command[] }), {
    name: storageKey('commands'),
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ commands }) => ({
      commands: commands
        .filter((command) => !wentWell(command))
        .map(
          ({ outcome, ...command }): Command =>
            command.post === 'sending' ? { ...command, post: 'unconfirmed' } : command,
        ),
    }),
  }),
);

/** Outcomes that overtook the answer to their post. */
const early = new Map<string, CommandOutcome>();

function update(key: string, change: Partial<Command>): void {
  useCommands.setState(({ commands }) => ({
    commands: commands.map((command) => (command.key === key ? { ...command, ...change } : command)),
  }));
}

export function dismiss(key: string): void {
  useCommands.setState(({ commands }) => ({ commands: commands.filter((command) => command.key !== key) }));
}

export type Answer<Body> =
  | { readonly ok: true; readonly body: Body }
  /** `refused` if sending the same again cannot help. There is no detail where the service did not answer. */
  | { readonly ok: false; readonly refused: boolean; readonly detail?: string };

export async function postEvents<Body>(url: string, events: readonly object[]): Promise<Answer<Body>> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(events),
      signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    });
    const body = await response.json();
    if (response.ok) return { ok: true, body };
    const refused = response.status < 500 && ![401, 429].includes(response.status);
    return { ok: false, refused, detail: body.detail };
  } catch {
    return { ok: false, refused: false };
  }
}

/** Posts a command. Its events keep their ids, so it applies once however often this is called. */
export async function post({ key, events }: Command): Promise<string | undefined> {
  update(key, { post: 'sending', detail: undefined });
  const answer = await postEvents<{ command: string }>(`api/events?client=${CLIENT}`, events);
  if (!answer.ok) {
    update(key, { post: answer.refused ? 'refused' : 'unconfirmed', detail: answer.detail });
    return answer.refused ? answer.detail : undefined;
  }
  const id = answer.body.command;
  update(key, { post: 'accepted', id, outcome: early.get(id) });
  early.delete(id);
  return undefined;
}

/** Signs the events and gives each an id, and lists them as one command that is yet to be posted. */
export function prepare(label: string, drafts: readonly object[], entry?: Entry): Command {
  const by = usePreferences.getState().name.trim();
  const events = drafts.map((event) => ({ id: newId(), ...(by && { by }), ...event }));
  const command: Command = { key: events[0]?.id ?? newId(), label, events, entry, post: 'sending' };
  dismiss(command.key);
  useCommands.setState(({ commands }) => ({ commands: [...commands, command] }));
  return command;
}

/** Resolves with the reason if the service refuses the events. All else that follows shows in `Outcomes`. */
export function send(label: string, events: readonly object[]): Promise<string | undefined> {
  return post(prepare(label, events));
}

export function takeOutcome(outcome: CommandOutcome): void {
  const { commands } = useCommands.getState();
  const command = commands.find(({ id }) => id === outcome.command);
  if (command && !isSettled(command)) update(command.key, { outcome });
  else if (commands.some(({ post }) => post === 'sending')) early.set(outcome.command, outcome);
}

function isSettled({ outcome }: Command): boolean {
  return outcome !== undefined && outcome.status !== 'pending';
}

/** Asks for the outcomes that came while this tab was not connected. */
export function recheckCommands(): void {
  for (const command of useCommands.getState().commands) {
    if (command.id === undefined || isSettled(command)) continue;
    fetch(`api/commands/${command.id}`)
      .then(async (response) => {
        if (response.ok) takeOutcome(await response.json());
        else if (response.status === 404) update(command.key, { post: 'unconfirmed', id: undefined });
      })
      // The next connection asks again.
      .catch(() => {});
  }
}

export function wentWell({ outcome }: Command): boolean {
  return outcome?.status === 'applied' || outcome?.status === 'superseded';
}

export type Stage = 'sent' | 'unconfirmed' | 'waiting' | 'applied' | 'superseded' | 'rejected';

export function stageOf({ post, outcome }: Command): Stage {
  if (post === 'refused') return 'rejected';
  if (post === 'unconfirmed') return post;
  if (outcome?.status === 'pending') return outcome.waiting.length > 0 ? 'waiting' : 'sent';
  return outcome?.status ?? 'sent';
}
