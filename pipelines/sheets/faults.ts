import { Refusal } from '../../domain/refusal.ts';

const MAX_FAULTS = 50;

/** Collects what is wrong with the sheets, so that all of it can be mended at once. */
export class Faults {
  readonly #lines = new Set<string>();

  /** A {@link Refusal} from `work` is noted under `place`. */
  attempt<Result>(place: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.note(place, error);
      return undefined;
    }
  }

  each<Item extends { readonly place: string }>(items: Iterable<Item>, work: (item: Item) => unknown): void {
    for (const item of items) this.attempt(item.place, () => work(item));
  }

  note(place: string, error: unknown): void {
    if (!(error instanceof Refusal)) throw error;
    this.#lines.add(`${place}: ${error.message}`.replace(/\p{Cc}/gu, ' '));
  }

  settle(): void {
    const { size } = this.#lines;
    const more = size > MAX_FAULTS ? [`and ${size - MAX_FAULTS} more`] : [];
    if (size > 0) throw new Refusal([...[...this.#lines].slice(0, MAX_FAULTS), ...more].join('\n'));
  }
}
