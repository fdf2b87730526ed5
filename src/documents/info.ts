import { createRequire } from 'node:module';

const { version, description, license } = createRequire(import.meta.url)('omloop/package.json');

/** OpenAPI and AsyncAPI share this part. */
export const INFO = { title: 'Omloop', version, description, license: { name: license } };

export const BEARER = {
  type: 'http',
  scheme: 'bearer',
  description: "An API token, or the provider's access token.",
};

export const CLIENT = {
  type: 'string',
  maxLength: 256,
  description: "A command's outcome is pushed to the WebSocket clients that have the id it was posted with.",
} as const;
