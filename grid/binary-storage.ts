import { Packr } from 'msgpackr';

/** The part of `Map` that holds a grid map's values. */
export interface Storage<Value> {
  readonly size: number;
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
  delete(key: string): void;
  keys(): Iterable<string>;
}

const packr = new Packr({ useRecords: false });

/** Keeps values as MessagePack outside the JavaScript heap, and decodes a copy on every read. */
export class BinaryStorage<Value> implements Storage<Value> {
  readonly #bytes = new Map<string, Uint8Array>();

  get size(): number {
    return this.#bytes.size;
  }

  get(key: string): Value | undefined {
    const bytes = this.#bytes.get(key);
    return bytes && packr.unpack(Buffer.from(bytes.buffer));
  }

  set(key: string, value: Value): void {
    // The packer returns a view of a larger buffer, all of which the view would keep alive.
    this.#bytes.set(key, new Uint8Array(packr.pack(value)));
  }

  delete(key: string): void {
    this.#bytes.delete(key);
  }

  keys(): Iterable<string> {
    return this.#bytes.keys();
  }
}
