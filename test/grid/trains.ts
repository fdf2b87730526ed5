import { booleanField, Grid, numberField, textField } from '../../grid/index.ts';

export interface Train {
  line?: string;
  carriages?: number;
  stops?: string[];
  empty?: boolean;
  start?: number;
  finish?: number;
}

const fields = {
  line: textField((train: Train) => train.line),
  carriages: numberField((train: Train) => train.carriages),
  stop: textField((train: Train) => train.stops),
  isEmpty: booleanField((train: Train) => train.empty),
  start: numberField((train: Train) => train.start),
  finish: numberField((train: Train) => train.finish),
};

/** A map with an index of every kind, and one with the same fields and none. */
export function trainGrid(entries: Record<string, Train> = {}, storage: 'object' | 'binary' = 'object') {
  const grid = new Grid();
  const trains = grid.map<Train>('trains')({
    fields,
    hash: ['line', 'stop'],
    sorted: ['carriages'],
    interval: ['start', 'finish'],
    composite: ['stop', 'carriages'],
    storage,
  });
  const plain = grid.map<Train>('plain')({ fields });
  grid.transact(() => {
    for (const [key, train] of Object.entries(entries)) trains.set(key, train);
  });
  return { grid, trains, plain };
}

export const contents = (map) => Object.fromEntries(map.query());
export const keysOf = (map, predicate) =>
  map
    .query(predicate)
    .map(([key]) => key)
    .sort();
