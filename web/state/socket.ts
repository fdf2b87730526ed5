import type { CommandOutcome } from '../../domain/api.ts';
import type { Frame } from '../../domain/desk/types.ts';
import { refreshSession } from '../session.ts';
import { CLIENT, recheckCommands, takeOutcome } from './commands.ts';
import { foldFrames, usePresent } from './live.ts';
import { type Pace, paceFrames } from './pace.ts';
import { returnToNow } from './past.ts';

const RECONNECT_MILLISECONDS = 1000;
/** The service sends a frame every second. */
const SILENCE_MILLISECONDS = 4000;

/** A node that stops, or has read its grid afresh, closes with one of these. It or another will soon answer. */
const HANDOVER_CODES = [1001, 1012];
const HANDOVER_MILLISECONDS = 2000;
const HANDOVER_RETRY_MILLISECONDS = 100;

type Message = ({ readonly type: 'frame' } & Frame) | ({ readonly type: 'outcome' } & CommandOutcome);

/** Keeps `usePresent` up to date until the returned function is called, which also empties it. */
export function follow(): () => void {
  let socket: WebSocket;
  let pace: Pace;
  let timer: number | undefined;
  let handoverEnds = 0;

  function schedule(step: () => void, milliseconds: number): void {
    clearTimeout(timer);
    timer = window.setTimeout(step, milliseconds);
  }

  // A dead link can take minutes to close, so nothing waits for it.
  function abandon(): void {
    socket.onclose = null;
    socket.onmessage = null;
    socket.close();
    pace.stop();
  }

  function lose(): void {
    abandon();
    if (performance.now() < handoverEnds) {
      usePresent.setState({ connection: 'loading' });
      schedule(connect, HANDOVER_RETRY_MILLISECONDS * (1 + Math.random()));
      return;
    }
    usePresent.setState({ connection: 'lost' });
    // A browser does not tell why a connection was refused. The session may have ended.
    void refreshSession();
    schedule(connect, RECONNECT_MILLISECONDS);
  }

  function connect(): void {
    pace = paceFrames(foldFrames());
    socket = new WebSocket(
      new URL(`api/stream?client=${CLIENT}&view=desk`, location.href).href.replace('http', 'ws'),
    );
    socket.onopen = recheckCommands;
    socket.onclose = ({ code }) => {
      if (HANDOVER_CODES.includes(code)) handoverEnds = performance.now() + HANDOVER_MILLISECONDS;
      lose();
    };
    socket.onmessage = ({ data }) => {
      const message: Message = JSON.parse(data);
      if (message.type === 'outcome') takeOutcome(message);
      if (message.type !== 'frame') return;
      pace.take(message);
      schedule(lose, SILENCE_MILLISECONDS);
    };
    schedule(lose, SILENCE_MILLISECONDS);
  }

  connect();
  return () => {
    clearTimeout(timer);
    abandon();
    usePresent.setState(usePresent.getInitialState());
    returnToNow();
  };
}
