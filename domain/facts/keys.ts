/**
 * Joins two texts into a key, and gives the very same text for the same two, which a map finds much sooner. It
 * remembers so many first parts, and so many second parts for each.
 */
export function keyMaker(
  separator: string,
  most: { readonly firsts: number; readonly seconds: number },
): (first: string, second: string) => string {
  const keys = new Map<string, Map<string, string>>();
  return (first, second) => {
    let known = keys.get(first);
    if (!known || known.size >= most.seconds) {
      if (keys.size >= most.firsts) keys.delete(keys.keys().next().value as string);
      known = new Map();
      keys.set(first, known);
    }
    let key = known.get(second);
    if (key === undefined) {
      key = [first, second].join(separator);
      known.set(second, key);
    }
    return key;
  };
}
