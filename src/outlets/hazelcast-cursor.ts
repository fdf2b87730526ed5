import { HazelcastJsonValue, type IMap } from 'hazelcast-client';

/** The maps hold this commit and all before it, once `complete`. They may hold parts of later ones. */
export interface Position {
  readonly stream: string;
  readonly epoch: number;
  readonly batch: number;
  readonly committedAt: string;
  readonly complete: boolean;
}

const KEY = 'cursor';

/** Tells readers how fresh the mirror is, and a leader whether anyone else has written to it. */
export class Cursor {
  readonly #map: IMap<string, HazelcastJsonValue>;
  #written: string | undefined;

  constructor(map: IMap<string, HazelcastJsonValue>) {
    this.#map = map;
  }

  /** Whether it is as we left it. Throws if a later leader has it, whose entries we must not overwrite. */
  async isOurs({ stream, epoch }: Pick<Position, 'stream' | 'epoch'>): Promise<boolean> {
    const value = await this.#map.get(KEY);
    if (!(value instanceof HazelcastJsonValue)) return false;
    const found: Partial<Position> = JSON.parse(value.toString());
    if (found.stream === stream && Number(found.epoch) > epoch)
      throw new Error(`a later leader, of epoch ${found.epoch}, has the mirror`);
    return value.toString() === this.#written;
  }

  async write(position: Position): Promise<void> {
    const json = JSON.stringify(position);
    if (json !== this.#written || !position.complete) await this.#map.set(KEY, new HazelcastJsonValue(json));
    this.#written = json;
  }
}
