import { topicNames } from '../../pipelines/kafka/topics.ts';
import { BEARER, CLIENT, INFO } from './info.ts';
import { components, reference, type SchemaName } from './json-schemas.ts';

const TOPICS = topicNames('{prefix}');

function message(name: SchemaName, more = {}): object {
  return { [name]: { name, payload: reference(name), ...more } };
}

function keyed(description: string): object {
  return { bindings: { kafka: { key: { type: 'string', description } } } };
}

function topic(address: string, description: string, messages: object): object {
  const parameters = { prefix: { default: 'omloop', description: 'The value of `--topic-prefix`.' } };
  return { address, description, parameters, servers: [{ $ref: '#/servers/kafka' }], messages };
}

const event = message('Event', {
  ...keyed('Any. Events whose order matters need the same topic and key.'),
  headers: {
    type: 'object',
    properties: {
      'content-type': {
        enum: ['application/json', 'application/msgpack'],
        description: "Without it, the topic's setting names the encoding.",
      },
    },
  },
});

const INPUT = {
  trainEvents: topic(TOPICS.trainEvents, 'Trips and track. Any event is accepted.', event),
  materialEvents: topic(TOPICS.materialEvents, 'Units and duties. Any event is accepted.', event),
};

const OUTPUT = {
  conflicts: topic(
    TOPICS.conflicts,
    'Each change, once and in order of `seq`, to a subscriber with `isolation.level=read_committed`.',
    message('Change', keyed("The conflict's id.")),
  ),
  deadLetters: topic(TOPICS.deadLetters, 'Rejected input, with its origin and cause.', message('DeadLetter')),
  stream: {
    address: '/api/stream',
    description: 'A snapshot, or the changes that were missed; then every change.',
    servers: [{ $ref: '#/servers/service' }],
    messages: message('StreamMessage'),
    bindings: {
      ws: {
        method: 'GET',
        query: {
          type: 'object',
          properties: {
            client: CLIENT,
            stream: { type: 'string', description: 'The stream to resume.' },
            after: { type: 'integer', minimum: 0, description: 'The last `seq` that was seen.' },
          },
        },
      },
    },
  },
};

function operations(action: 'receive' | 'send', channels: object): object {
  return Object.fromEntries(
    Object.keys(channels).map((name) => [name, { action, channel: { $ref: `#/channels/${name}` } }]),
  );
}

function server(protocol: string, host: string): object {
  return { protocol, host: '{host}', variables: { host: { default: host } } };
}

export function asyncApi(): object {
  return {
    asyncapi: '3.0.0',
    info: INFO,
    defaultContentType: 'application/json',
    servers: {
      kafka: server('kafka', 'localhost:9092'),
      service: { ...server('ws', 'localhost:8080'), security: [BEARER] },
    },
    channels: { ...INPUT, ...OUTPUT },
    operations: { ...operations('receive', INPUT), ...operations('send', OUTPUT) },
    components: { schemas: components('draft-07') },
  };
}
