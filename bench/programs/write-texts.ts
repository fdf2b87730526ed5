import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../pipelines/simulator/random.ts';

const { folder, megabytes, seed }: { folder: string; megabytes: number; seed: number } = JSON.parse(
  process.argv[2],
);

const FILES = 40;
const VOCABULARY = 50_000;
const STATIONS = 400;
const MIDNIGHT = Date.UTC(2027, 0, 4) / 1000;
const random = new Random('texts', seed);

const letters = (length: number): string =>
  String.fromCharCode(...Array.from({ length }, () => random.between(97, 122)));
/** Common words are short. */
const vocabulary = Array.from({ length: VOCABULARY }, (_, rank) =>
  letters(random.between(2, 4 + Math.log(rank + 1))),
);
const stations = Array.from({ length: STATIONS }, () => letters(4).toUpperCase());

/** With words as frequent as Zipf's law has them. */
function sentence(): string {
  const length = random.between(6, 18);
  const text = Array.from({ length }, () => vocabulary[Math.floor(VOCABULARY ** random.fraction()) - 1]).join(
    ' ',
  );
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** Over one day, and up to half a minute out of order. */
function sighting(share: number): string {
  return `${MIDNIGHT + Math.floor(share * 86_400) + random.between(0, 30)},${random.pick(stations)}`;
}

const size = (megabytes * 1e6) / FILES;
for (const [job, lineAt] of Object.entries({ words: sentence, windows: sighting })) {
  mkdirSync(join(folder, job), { recursive: true });
  for (let file = 0; file < FILES; file++) {
    let text = '';
    while (text.length < size) text += `${lineAt((file + text.length / size) / FILES)}\n`;
    writeFileSync(join(folder, job, `${String(file).padStart(2, '0')}.txt`), text);
  }
}
