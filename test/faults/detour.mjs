// Preloaded into a node as `detour.mjs?PORT=OTHER&…`. A broker advertises its own address, so only this can put a
// proxy between it and one node.

import net from 'node:net';

const detours = new URL(import.meta.url).searchParams;
const { connect } = net;

net.connect = (options, ...rest) => {
  const port = detours.get(String(options.port));
  return connect(port ? { ...options, host: '127.0.0.1', port: Number(port) } : options, ...rest);
};
