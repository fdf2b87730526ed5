import {
  Client,
  type ILogger,
  JsonStringDeserializationPolicy,
  LifecycleState,
  LogLevel,
  ReconnectMode,
} from 'hazelcast-client';
import type { Logger } from 'pino';
import type { Config } from '../config.ts';

/**
 * Tries each address once. The client never reconnects, so no write is sent again after a newer one, and it shuts
 * down when the signal aborts, which fails all that it waits for.
 */
export async function connect(config: Config, log: Logger, signal: AbortSignal): Promise<Client> {
  let refusal = 'no member answers';
  const write = (level: LogLevel, part: string, message: string): void => {
    if (message.startsWith('Error during initial connection')) refusal = message;
    // The mirror reports an outage once, where the client would at every attempt.
    log[level <= LogLevel.WARN ? 'debug' : 'trace']({ part }, `Hazelcast client: ${message}`);
  };
  const customLogger: ILogger = {
    log: write,
    error: write.bind(null, LogLevel.ERROR),
    warn: write.bind(null, LogLevel.WARN),
    info: write.bind(null, LogLevel.INFO),
    debug() {},
    trace() {},
  };

  const { promise: connected, resolve: settle } = Promise.withResolvers<boolean>();
  const client = await Client.newHazelcastClient({
    clusterName: config.hazelcastCluster,
    // One connection, to an address that we were given: members may know each other by names that we cannot reach.
    network: { clusterMembers: [...config.hazelcast], smartRouting: false, connectionTimeout: 2000 },
    connectionStrategy: {
      asyncStart: true,
      reconnectMode: ReconnectMode.OFF,
      connectionRetry: { clusterConnectTimeoutMillis: 1 },
    },
    lifecycleListeners: [
      (state) => state === LifecycleState.CONNECTED && settle(true),
      (state) => state === LifecycleState.SHUTDOWN && settle(false),
    ],
    properties: { 'hazelcast.client.heartbeat.interval': 2000, 'hazelcast.client.heartbeat.timeout': 10_000 },
    serialization: { jsonStringDeserializationPolicy: JsonStringDeserializationPolicy.NO_DESERIALIZATION },
    metrics: { enabled: false },
    customLogger,
  });
  const close = (): void => void client.shutdown().catch(() => {});
  if (signal.aborted) close();
  else signal.addEventListener('abort', close);
  if (!(await connected)) throw new Error(`cannot join cluster ${config.hazelcastCluster}: ${refusal}`);
  return client;
}
