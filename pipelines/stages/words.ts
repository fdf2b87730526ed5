const WORD = /[\p{L}\p{M}\p{N}]+/gu;

const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  String.fromCharCode(code).match(WORD) ? 1 : 0,
);

/** The runs of letters and digits in a text, in lower case. On ASCII it is several times as fast as `split`. */
export function words(written: string): string[] {
  const text = written.toLowerCase();
  const found: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= IN_WORD.length) return text.normalize().match(WORD) ?? [];
    if (IN_WORD[code] === 1) continue;
    if (at > start) found.push(text.slice(start, at));
    start = at + 1;
  }
  if (start < text.length) found.push(text.slice(start));
  return found;
}
