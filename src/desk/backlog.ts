/** The keys of each of the desk's maps that are still to be sent. */
export class Backlog {
  readonly #keys = new Map<string, Set<string>>();

  get size(): number {
    return [...this.#keys.values()].reduce((sum, keys) => sum + keys.size, 0);
  }

  add(name: string, key: string): void {
    const keys = this.#keys.get(name);
    if (keys) keys.add(key);
    else this.#keys.set(name, new Set([key]));
  }

  addAll(other: Backlog): void {
    for (const [name, keys] of other.#keys) for (const key of keys) this.add(name, key);
  }

  /** Hands over up to `count` keys. */
  take(count: number): [name: string, keys: string[]][] {
    let left = count;
    return [...this.#keys].flatMap(([name, keys]) => {
      const taken: string[] = [];
      for (const key of keys) {
        if (left-- <= 0) break;
        taken.push(key);
        keys.delete(key);
      }
      return taken.length > 0 ? [[name, taken]] : [];
    });
  }
}
