import { setFlagsFromString } from 'node:v8';

/** On a machine with memory to spare, V8 lets the heap grow to four times its live data between collections. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=40');
}
