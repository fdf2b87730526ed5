// What is needed to recognise a capture, apart from the decoder, which is slow to load.

export const HEADER_TAG = 0x0a;

export const MAX_FEED_BYTES = 100_000_000;

/**
 * Tells a capture from text by its first 8 bytes: the header's tag and length, then the version's tag and
 * length. Both tags are line feeds, but a length below 9 is a control character that no text holds.
 */
export function looksLikeFeed(firstBytes: Uint8Array): boolean {
  const version = firstBytes[1] < 0x80 ? 2 : 3;
  return firstBytes[0] === HEADER_TAG && firstBytes[version] === HEADER_TAG && firstBytes[version + 1] < 9;
}
