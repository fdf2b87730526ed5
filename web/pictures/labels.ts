import RBush, { type BBox } from 'rbush';
import type { Size } from './gestures.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface TextPlace extends Point {
  readonly anchor: 'start' | 'middle' | 'end';
}

/** Generous for text of 11 pixels, which spares measuring it. */
const LETTER_PIXELS = 6.4;

export function boxAround({ x, y }: Point, width: number, height: number): BBox {
  return { minX: x - width / 2, maxX: x + width / 2, minY: y - height / 2, maxY: y + height / 2 };
}

/** The room in a picture, given to whoever asks first. */
export class Room {
  readonly #taken = new RBush<BBox>();
  readonly #size: Size;

  constructor(size: Size) {
    this.#size = size;
  }

  claim(box: BBox): boolean {
    const fits =
      box.minX >= 0 && box.minY >= 0 && box.maxX <= this.#size.width && box.maxY <= this.#size.height;
    if (!fits || this.#taken.collides(box)) return false;
    this.#taken.insert(box);
    return true;
  }

  /** A free place for a text to the right or left of a point, or above or below it. */
  beside({ x, y }: Point, text: string, gap: number): TextPlace | undefined {
    const width = text.length * LETTER_PIXELS;
    const places: TextPlace[] = [
      { x: x + gap, y, anchor: 'start' },
      { x: x - gap, y, anchor: 'end' },
      { x, y: y - gap - 6, anchor: 'middle' },
      { x, y: y + gap + 6, anchor: 'middle' },
    ];
    const toMiddle = { start: width / 2, middle: 0, end: -width / 2 };
    return places.find(({ x, y, anchor }) =>
      this.claim(boxAround({ x: x + toMiddle[anchor], y }, width, 14)),
    );
  }
}
