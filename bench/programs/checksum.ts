/** What a job made, in a form that Java's side gives too. */
export interface Result {
  readonly seconds: number;
  readonly count: number;
  /** The sum of each value times its key's hash code, in Java's 32-bit arithmetic. */
  readonly checksum: number;
}

export function checksumOf(entries: Iterable<readonly [key: string, value: number]>): number {
  let checksum = 0;
  for (const [key, value] of entries) checksum = (checksum + Math.imul(hashCode(key), value)) | 0;
  return checksum;
}

function hashCode(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}
