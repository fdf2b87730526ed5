import type { Move } from '../move.ts';
import { acceptDelay } from './accept-delay.ts';
import { addUnit } from './add-unit.ts';
import { cancelTrains } from './cancel.ts';
import { changePlatform } from './change-platform.ts';
import { makeUpTime } from './make-up-time.ts';
import { runEmpty } from './run-empty.ts';
import { bringSpare } from './spare.ts';
import { splitSet } from './split.ts';
import { swapDuties } from './swap.ts';
import { turnShort } from './turn-short.ts';

/** Of two fixes that are equally good, the one whose move comes first here ranks first. */
export const MOVES: readonly Move[] = [
  changePlatform,
  swapDuties,
  bringSpare,
  addUnit,
  splitSet,
  runEmpty,
  turnShort,
  makeUpTime,
  acceptDelay,
  cancelTrains,
];
