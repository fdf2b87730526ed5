import type { Move } from '../move.ts';
import { acceptDelay } from './accept-delay.ts';
import { addUnit } from './add-unit.ts';
import { cancelTrains } from './cancel.ts';
import { relieveDriver, sendDriver, swapDrivers } from './change-driver.ts';
import { changePlatform } from './change-platform.ts';
import { holdTrain } from './hold.ts';
import { locateUnit } from './locate.ts';
import { makeUpTime } from './make-up-time.ts';
import { moveStock } from './move-stock.ts';
import { runEmpty } from './run-empty.ts';
import { bringSpare } from './spare.ts';
import { splitSet } from './split.ts';
import { swapDuties } from './swap.ts';
import { turnShort } from './turn-short.ts';

/** In the order in which they are tried. */
export const MOVES: readonly Move[] = [
  changePlatform,
  holdTrain,
  swapDrivers,
  sendDriver,
  relieveDriver,
  locateUnit,
  moveStock,
  swapDuties,
  bringSpare,
  addUnit,
  splitSet,
  runEmpty,
  turnShort,
  acceptDelay,
  makeUpTime,
  cancelTrains,
];
