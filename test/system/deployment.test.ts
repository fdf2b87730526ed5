import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { built, commandLine, PLAIN_ENV, ROOT } from '../cli/command.ts';
import { scratchFolder } from '../scratch.ts';
import { eventually } from '../servers/witness.ts';
import { ownTopics } from './on-kafka.ts';

test.each([
  'check config --syntax-only prometheus.yml cluster.yml',
  'check rules alerts.yml',
  'test rules alerts.test.yml',
])('promtool %s', async (args) => {
  const { code, stdout, stderr } = await commandLine(['promtool'], {
    cwd: join(ROOT, 'deploy/prometheus'),
  }).run(args.split(' '));
  expect(code, stdout + stderr).toBe(0);
});

test("Compose's feed keeps producing to Kafka, and goes on after a kill", async () => {
  const { prefix, serveArgs } = ownTopics();
  const { get } = await built.serve(serveArgs);
  const { entrypoint, command } = parse(readFileSync(join(ROOT, 'docker-compose.yml'), 'utf8')).services.feed;
  const script = command[0].replace(/\$\{FEED_SPEED.*?\}/, '600 --scale 0.1').replaceAll('$$', '$');
  const folder = scratchFolder();
  const main = join(ROOT, 'dist/src/cli/main.js');
  writeFileSync(join(folder, 'omloop'), `#!/bin/sh\nexec "${process.execPath}" "${main}" "$@"\n`, {
    mode: 0o755,
  });
  const env = {
    ...PLAIN_ENV,
    PATH: `${folder}:${PLAIN_ENV.PATH}`,
    OMLOOP_DATA: folder,
    OMLOOP_KAFKA: inject('kafka'),
    OMLOOP_TOPIC_PREFIX: prefix,
  };

  for (const clock of ['09:00', '10:00']) {
    const feed = spawn(entrypoint[0], [...entrypoint.slice(1), script], {
      env,
      detached: true,
      stdio: 'ignore',
    });
    const ended = once(feed, 'exit');
    try {
      await eventually(async () => expect((await get('/api/status')).now > `2027-01-04T${clock}`).toBe(true));
    } finally {
      process.kill(-feed.pid, 'SIGKILL');
      await ended;
    }
  }

  await eventually(async () =>
    expect(await get('/api/status')).toMatchObject({ lag: 0, input: { rejected: 0, waiting: 0 } }),
  );
  expect((await get('/api/maps/blockages')).entries).toMatchObject([{ lifted: true }]);
});
