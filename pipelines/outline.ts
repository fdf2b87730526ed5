// Decoders build whatever they are given, and a few megabytes can describe gigabytes of objects. So the
// outline of input is measured first, without building anything.

import { Refusal } from '../domain/refusal.ts';

export const MAX_DEPTH = 64;
export const MAX_CONTAINERS = 1_000_000;
const MAX_VALUES = 10_000_000;

function hold(depth: number, containers: number, values: number): void {
  if (depth > MAX_DEPTH) throw new Refusal(`it is nested over ${MAX_DEPTH} deep`);
  if (containers > MAX_CONTAINERS || values > MAX_VALUES) {
    throw new Refusal('it holds over 1 million objects and arrays, or over 10 million values');
  }
}

const [QUOTE, BACKSLASH, COMMA, OPENING, CLOSING] = [...'"\\,{}'].map((mark) => mark.charCodeAt(0));

/** Square brackets differ from curly ones in this bit alone. */
const CURLY = 0x20;

export function measureJson(text: string): void {
  if (text.length <= 2 * MAX_DEPTH) return;
  // Most events are one flat object.
  if (text.length <= MAX_VALUES && !text.includes('[') && !text.includes('{', 1)) return;
  let [depth, containers, values] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
        if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === COMMA) hold(depth, containers, ++values);
    else if ((code | CURLY) === OPENING) hold(++depth, ++containers, values);
    else if ((code | CURLY) === CLOSING) depth--;
  }
}

/** The bytes after each first byte from 0xc0 on: of a value, or else of the length that leads it. */
const SIZES = [
  0, 0, 0, 0, 1, 2, 4, 0, 0, 0, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4,
];

/** Also refuses the extension types, of which a decoder would make dates, sets and shared references. */
export function measureMessagePack(content: Uint8Array): void {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const unread = [1];
  let [at, containers, values] = [0, 0, 0];
  while (unread.length > 0) {
    if (unread[unread.length - 1]-- === 0) {
      unread.pop();
      continue;
    }
    const first = bytes[at++];
    const size = first >= 0xc0 && first < 0xe0 ? SIZES[first - 0xc0] : 0;
    if (at + size > bytes.length) throw new Refusal('it ends too soon');
    const length = size > 0 && size <= 4 ? bytes.readUIntBE(at, size) : first & 0x1f;
    const within = (low: number, high: number): boolean => low <= first && first <= high;
    at += size;
    // JavaScript's encoders write an undefined field as extension 0.
    if (first === 0xd4 && bytes[at] === 0) at += 2;
    else if (first === 0xc1 || within(0xc7, 0xc9) || within(0xd4, 0xd8)) {
      throw new Refusal('it holds an extension type; write times as ISO 8601 text');
    }
    if (within(0xa0, 0xbf) || within(0xc4, 0xc6) || within(0xd9, 0xdb)) at += length;
    else if (within(0x80, 0x9f) || within(0xdc, 0xdf)) {
      const items = size > 0 ? length : first & 0x0f;
      unread.push(within(0x80, 0x8f) || first >= 0xde ? 2 * items : items);
      containers++;
    }
    hold(unread.length - 1, containers, ++values);
  }
  if (at > bytes.length) throw new Refusal('it ends too soon');
}
