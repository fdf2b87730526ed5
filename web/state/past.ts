import { create } from 'zustand';
import type { Health } from '../../domain/api.ts';
import type { PastFrame, Span } from '../../domain/replay/types.ts';
import { BLANK, useLive, usePresent } from './live.ts';

interface Past {
  /** The time that is asked for, in seconds. Undefined while the desk shows the present. */
  readonly at?: number;
  /** The last time that has had its answer. */
  readonly answered?: number;
  /** Why there is no picture of that time. With no detail, the service did not answer. */
  readonly failure?: { readonly unrecorded: boolean; readonly detail?: string };
  readonly deviates?: true;
  /** The first time that can be shown, once that is known. */
  readonly from?: number;
  /** The conflicts that were critical when the desk left the present. */
  readonly seen?: ReadonlySet<string>;
}

/** None of this is recorded, and none of it is shown of the past. */
const NO_HEALTH: Omit<Health, 'simulated'> = {
  ready: true,
  reasons: [],
  role: 'leader',
  lag: null,
  feeds: [],
};

export const usePast = create<Past>(() => ({}));

let visit: AbortController | undefined;
let isAsking = false;

export function useIsPast(): boolean {
  return usePast(({ at }) => at !== undefined);
}

export function criticalNow(): string[] {
  const { conflicts } = usePresent.getState();
  return [...conflicts.values()].flatMap(({ id, severity }) => (severity === 'critical' ? id : []));
}

/** Shows the railway as it stood at a time. The picture that is there stays until the service has answered. */
export function lookBack(at: number): void {
  usePast.setState({ at });
  if (!visit) {
    visit = new AbortController();
    usePast.setState({ seen: new Set(criticalNow()) });
    useLive.setState({ connection: 'past' });
    void askSpan(visit.signal);
  }
  if (!isAsking) void askPictures(visit.signal);
}

export function returnToNow(): void {
  visit?.abort();
  visit = undefined;
  isAsking = false;
  usePast.setState({}, true);
  useLive.setState(usePresent.getState(), true);
}

/** The address of a question about the picture of a time. */
export function pastUrl(url: string, at: number): string {
  const time = new Date(at * 1000).toISOString();
  return `${url.replace(/^api\/(history\/)?/, 'api/history/')}${url.includes('?') ? '&' : '?'}at=${time}`;
}

async function askSpan(signal: AbortSignal): Promise<void> {
  const span: Span | undefined = await fetch('api/history', { signal })
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
  if (span && !signal.aborted) usePast.setState({ from: Date.parse(span.from) / 1000 });
}

/** One at a time, so that a slider that is dragged asks only for where it has got to. */
async function askPictures(signal: AbortSignal): Promise<void> {
  isAsking = true;
  for (let at: number | undefined; at !== usePast.getState().at;) {
    at = usePast.getState().at as number;
    const response = await fetch(pastUrl('api/picture', at), { signal }).catch(() => undefined);
    const body = await response?.json().catch(() => undefined);
    if (signal.aborted) return;
    if (response?.ok && body) show(body, at);
    else {
      useLive.setState({ ...BLANK, connection: 'unrecorded', now: 0, past: at });
      usePast.setState({
        answered: at,
        failure: { unrecorded: response?.status === 404, detail: body?.detail },
      });
    }
  }
  isAsking = false;
}

function show({ status, changes, deviates }: PastFrame, at: number): void {
  const maps = Object.entries(changes).map(([name, entries]) => [
    name,
    new Map<string, unknown>(entries.filter(([, value]) => value !== null)),
  ]);
  useLive.setState({
    ...Object.fromEntries(maps),
    connection: 'past',
    status: { ...NO_HEALTH, ...status, simulated: usePresent.getState().status?.simulated ?? false },
    now: Date.parse(status.now as string) / 1000,
    past: at,
  });
  usePast.setState({ answered: at, failure: undefined, deviates });
}
