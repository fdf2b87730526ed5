import { MAX_NAME_BYTES } from './tables.ts';

// PostgreSQL cannot hold NUL, UTF-8 cannot hold half a surrogate pair, and Oracle takes the empty string for NULL.
const ESCAPE = '\u0001';
const UNFIT = new RegExp(`[\0${ESCAPE}\\p{Surrogate}]`, 'gu');
const ESCAPED = new RegExp(`${ESCAPE}([\\da-f]*);`, 'g');

/** A key in a form that every back end keeps as it is. Ordinary keys do not change. */
export function toName(key: string): string {
  return key === ''
    ? `${ESCAPE};`
    : key.replace(UNFIT, (unit) => `${ESCAPE}${unit.charCodeAt(0).toString(16)};`);
}

export function fromName(name: string): string {
  return name.replace(ESCAPED, (_, hex) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : ''));
}

const [encoder, room] = [new TextEncoder(), new Uint8Array(MAX_NAME_BYTES)];

/** Text that is only there for people to read, cut to fit its column. */
export function toLabel(text = ''): string | null {
  const fit = text.replace(UNFIT, '\uFFFD');
  return fit.slice(0, encoder.encodeInto(fit, room).read) || null;
}
