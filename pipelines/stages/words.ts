const WORD = /[\p{L}\p{M}\p{N}]+/gu;

/** For each ASCII character its lower case, or 0 if it is no part of a word. */
const LOWER = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return character.match(WORD) ? character.toLowerCase().charCodeAt(0) : 0;
});

const SLOTS = 2 ** 17;
const LONGEST_KEPT = 12;

/** Words that were seen lately. Making a string, and hashing it for a `Map`, is most of the work in counting words. */
let recent: string[] | undefined;

/** The runs of letters and digits in a text, in lower case. */
export function words(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  let hash = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= LOWER.length) return text.toLowerCase().normalize().match(WORD) ?? [];
    const lower = LOWER[code];
    if (lower !== 0) {
      hash = Math.imul(hash ^ lower, 0x01000193);
      continue;
    }
    if (at > start) found.push(wordAt(text, start, at, hash));
    start = at + 1;
    hash = 0;
  }
  return found;
}

function wordAt(text: string, start: number, end: number, hash: number): string {
  recent ??= Array<string>(SLOTS).fill('');
  const slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
  const known = recent[slot];
  let same = known.length === end - start;
  for (let at = start; same && at < end; at++)
    same = known.charCodeAt(at - start) === LOWER[text.charCodeAt(at)];
  if (same) return known;
  const word = text.slice(start, end).toLowerCase();
  // A longer slice would keep the whole text alive.
  if (word.length <= LONGEST_KEPT) recent[slot] = word;
  return word;
}
