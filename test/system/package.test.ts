import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandLine, PLAIN_ENV, ROOT } from '../cli/command.ts';
import { delay, jsonLines, shuttle } from '../service/shuttle.ts';
import { openPage } from './browser.ts';
import { expectRoundTrip } from './on-kafka.ts';

const INSTALL_TIMEOUT_MS = 900_000;

const outside = mkdtempSync(join(tmpdir(), 'omloop-package-'));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

/** A user's shell: it has neither the checkout's tools on its PATH, nor what `npm run` adds. */
function shell(...first: string[]) {
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const added = /^(npm_(package|lifecycle|config_(local_|global_)?prefix)|NODE_ENV|VITEST)/;
  const inherited = Object.entries(PLAIN_ENV).filter(([name]) => !added.test(name));
  return { ...Object.fromEntries(inherited), PATH: [...first, ...path].join(delimiter) };
}

const TOOLS = join(outside, 'tools');
const [THIS_NPM, NPM_12] = [shell(), shell(join(TOOLS, 'node_modules', '.bin'))];

async function run(cwd: string, [program, ...args]: string[], env = THIS_NPM) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();
}

async function install(folder: string, specs: string[], env = THIS_NPM) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, ['npm', 'install', '--no-audit', ...specs], env);
}

const REPOSITORY = join(outside, 'repository');
let tarball: string;

beforeAll(async () => {
  tarball = join(
    outside,
    basename(await run(ROOT, ['npm', 'pack', '--silent', '--pack-destination', outside])),
  );

  // A repository of the files as they are now, committed or not.
  const ignored = ['.git', '.cache', 'node_modules', 'dist', 'omloop-data'].map((name) => join(ROOT, name));
  cpSync(ROOT, REPOSITORY, { recursive: true, filter: (path) => !ignored.includes(path) });
  const git = [
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@localhost',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], ['commit', '--quiet', '--no-verify', '-m', 'Test']]) {
    await run(REPOSITORY, [...git, ...args]);
  }

  await install(TOOLS, ['npm@12']);
  expect(await run(outside, ['npm', '--version'], NPM_12)).toMatch(/^12\./);
}, INSTALL_TIMEOUT_MS);

describe.each([
  ['the tarball, with this npm', THIS_NPM, () => [tarball]],
  ['the tarball, with npm 12', NPM_12, () => [tarball]],
  ['a git URL, with npm 12', NPM_12, () => ['--allow-git=all', `git+${pathToFileURL(REPOSITORY)}`]],
])('installed from %s', (name, env, specs) => {
  const cwd = join(outside, name.replace(/\W+/g, '-'));
  const omloop = commandLine([join(cwd, 'node_modules', '.bin', 'omloop')], { cwd, env });
  beforeAll(() => install(cwd, specs(), env), INSTALL_TIMEOUT_MS);

  test('check finds a conflict', async () => {
    const { code, stdout, stderr } = await omloop.run(['check', '-'], jsonLines([...shuttle(), delay(10)]));

    expect([code, stderr]).toEqual([1, '']);
    expect(stdout).toContain('6 min short');
  });

  test('demo shows conflicts on its page, and stops on Ctrl-C, leaving nothing behind', async () => {
    const { url, stop } = await omloop.serve(['demo']);
    const { rows, shows, errors } = await openPage(url);

    await shows('Simulated day');
    await rows.filter({ hasText: 'Tree on the line' }).waitFor();

    expect(await stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
    expect([errors, existsSync(join(cwd, 'omloop-data'))]).toEqual([[], false]);
  });

  test('an event goes round through Kafka', () => expectRoundTrip(omloop, 'msgpack'));

  test('the grid can be imported', async () => {
    const script = `import('omloop/grid').then(({ parseWhere }) => console.log(parseWhere('a > 1').op))`;

    expect(await run(cwd, ['node', '--eval', script], env)).toBe('>');
  });
});
