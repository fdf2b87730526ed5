import { type DOMAttributes, useState } from 'react';

/** The items as they were when the pointer came onto the element that gets the handlers, until it leaves. */
export function useHeld<Item>(items: readonly Item[]): [readonly Item[], DOMAttributes<Element>] {
  const [held, setHeld] = useState<readonly Item[]>();
  return [held ?? items, { onPointerEnter: () => setHeld(items), onPointerLeave: () => setHeld(undefined) }];
}
