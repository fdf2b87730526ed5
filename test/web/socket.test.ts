import { expect, onTestFinished, test, vi } from 'vitest';
import { useLive } from '../../web/state/live.ts';
import { follow } from '../../web/state/socket.ts';

vi.mock('../../web/session.ts', () => ({ refreshSession() {} }));
vi.mock('../../web/state/commands.ts', () => ({ CLIENT: 'desk', recheckCommands() {} }));

function following() {
  const sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal('window', globalThis);
  vi.stubGlobal('location', new URL('https://rail.example/networks/north/#units'));
  vi.stubGlobal(
    'WebSocket',
    class {
      constructor(url) {
        sockets.push(Object.assign(this, { url }));
      }
      close() {}
    },
  );
  const stop = follow();
  onTestFinished(() => {
    stop();
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
  return sockets;
}

test.each([1001, 1012])(
  'after code %i the desk tries again at once, and alarms only if that fails',
  (code) => {
    const sockets = following();
    sockets[0].onclose({ code });
    vi.advanceTimersByTime(200);
    expect(sockets[1].url).toBe('wss://rail.example/networks/north/api/stream?client=desk&view=desk');
    sockets[1].onclose({ code: 1006 });
    expect(useLive.getState().connection).toBe('loading');
    vi.advanceTimersByTime(2000);
    sockets[2].onclose({ code: 1006 });
    expect(useLive.getState().connection).toBe('lost');
  },
);

test('a link that breaks alarms at once', () => {
  following()[0].onclose({ code: 1006 });
  expect(useLive.getState().connection).toBe('lost');
});
