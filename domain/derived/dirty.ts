const CLEAN: readonly string[] = [];

/** Up to this many keys, looking through them is quicker than a set. */
const FEW = 12;

/** The keys of one kind that must be worked out again, each once. Most events leave most kinds clean, at no cost. */
export class Dirty {
  #keys: string[] | undefined;
  #set: Set<string> | undefined;

  get any(): boolean {
    return this.#keys !== undefined;
  }

  add(key: string): void {
    if (this.#keys === undefined) this.#keys = [key];
    else if (!this.has(key)) {
      this.#set?.add(key);
      if (this.#keys.push(key) === FEW) this.#set = new Set(this.#keys);
    }
  }

  addAll(keys: Iterable<string>): void {
    for (const key of keys) this.add(key);
  }

  has(key: string): boolean {
    return this.#set ? this.#set.has(key) : (this.#keys?.includes(key) ?? false);
  }

  /** Hands over the keys, and starts clean. */
  take(): readonly string[] {
    const keys = this.#keys;
    if (keys === undefined) return CLEAN;
    this.#keys = undefined;
    this.#set = undefined;
    return keys;
  }
}
