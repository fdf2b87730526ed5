import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Refusal } from '../domain/refusal.ts';
import { SERVE_OPTIONS } from './options.ts';

/** The parser's own messages quote the file, so only their code and place are given. */
async function readYaml(path: string): Promise<unknown> {
  const { parseDocument } = await import('yaml');
  const bytes = await readFile(path).catch((error) => {
    throw new Refusal(`${path}: ${error.message}`);
  });
  const document = parseDocument(legacyHookDecode(bytes), { logLevel: 'error' });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const cause = fault.code.toLowerCase().replaceAll('_', ' ');
    const { line, col } = fault.linePos?.[0] ?? {};
    throw new Refusal(`${path}: not valid YAML (${cause}) at line ${line}, column ${col}`);
  }
  try {
    return document.toJS();
  } catch {
    throw new Refusal(`${path}: a value that starts with * needs quotes, unless it names an anchor`);
  }
}

export async function readConfigFile(path: string): Promise<Record<string, unknown>> {
  return settingsIn(await readYaml(path), path);
}

/** The settings of a file, or of a network's section in it, under their proper names. */
export function settingsIn(written: unknown, place: string): Record<string, unknown> {
  const file = written ?? {};
  if (file?.constructor !== Object) throw new Refusal(`${place}: must hold settings as key: value`);
  const known = Object.keys(SERVE_OPTIONS);
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  return Object.fromEntries(
    Object.entries(file).map(([name, value], index) => {
      const key = known.find((each) => plain(each) === plain(name));
      if (key) return [key, value];
      // A missing space or line break makes a value part of a key.
      const shown = /^[a-z_-]{1,23}$/i.test(name) && value !== null ? name : `like key ${index + 1}`;
      throw new Refusal(`${place}: there is no setting ${shown}; the settings are ${known.join(', ')}`);
    }),
  );
}
