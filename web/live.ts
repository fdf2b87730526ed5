import { useEffect, useState } from 'react';
import type { Status, StreamMessage } from '../domain/api.ts';
import type { Conflict } from '../domain/conflict.ts';

const RECONNECT_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
const STATUS_MILLISECONDS = 1000;
const TIMEOUT_MILLISECONDS = 5000;

interface Live {
  readonly connected: boolean;
  /** In order of due time. */
  readonly conflicts: readonly Conflict[];
}

/** The open conflicts, kept up to date over the WebSocket. Every connection starts from a snapshot. */
export function useConflicts(): Live {
  const [live, setLive] = useState<Live>({ connected: false, conflicts: [] });
  useEffect(() => {
    const open = new Map<string, Conflict>();
    let socket: WebSocket;
    let retry: number | undefined;
    let redraw: number | undefined;

    function draw(): void {
      redraw = undefined;
      const conflicts = [...open.values()].sort(
        (a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt) || a.id.localeCompare(b.id),
      );
      setLive({ connected: socket.readyState === WebSocket.OPEN, conflicts });
    }

    function take(message: StreamMessage): void {
      if (message.type === 'snapshot') {
        open.clear();
        for (const conflict of message.conflicts) open.set(conflict.id, conflict);
      } else if (message.type === 'change') {
        if (message.change === 'closed') open.delete(message.conflict.id);
        else open.set(message.conflict.id, message.conflict);
      }
      if (redraw === undefined) redraw = window.setTimeout(draw, REDRAW_MILLISECONDS);
    }

    function connect(): void {
      socket = new WebSocket(`${location.origin.replace('http', 'ws')}/api/stream`);
      socket.onmessage = ({ data }) => take(JSON.parse(data));
      socket.onclose = () => {
        draw();
        retry = window.setTimeout(connect, RECONNECT_MILLISECONDS);
      };
    }

    connect();
    return () => {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
    };
  }, []);
  return live;
}

/** The service's state; undefined while it does not answer, which also shows up a socket that has gone silent. */
export function useStatus(onSignedOut: () => void): Status | undefined {
  const [status, setStatus] = useState<Status>();
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    async function poll(): Promise<void> {
      const answer = await fetch('/api/status', { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) })
        .then((response) => {
          if (response.status === 401) onSignedOut();
          return response.ok ? response.json() : undefined;
        })
        .catch(() => undefined);
      if (stopped) return;
      setStatus(answer);
      timer = window.setTimeout(poll, STATUS_MILLISECONDS);
    }
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [onSignedOut]);
  return status;
}
