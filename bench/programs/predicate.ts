import { readFileSync } from 'node:fs';
import { Grid, numberField, parseWhere, textField } from '../../grid/index.ts';

interface Unit {
  readonly type: string;
  readonly carriages: number;
}

const files: string[] = JSON.parse(process.argv[2]);
const where = parseWhere("type = 'ICM' AND carriages > 4");

function run(file: string): unknown {
  const grid = new Grid();
  const units = grid.map<Unit>('units')({
    fields: { type: textField((unit) => unit.type), carriages: numberField((unit) => unit.carriages) },
    composite: ['type', 'carriages'],
  });
  const lines = readFileSync(file, 'utf8').split('\n');
  grid.transact(() => {
    for (const [key, type, carriages] of lines.map((line) => line.split('\t')))
      units.set(key, { type, carriages: Number(carriages) });
  });
  let found = units.query(where);
  const microseconds = (): number => {
    const started = performance.now();
    let count = 0;
    // Reading the clock costs a good part of a query.
    for (; performance.now() - started < 1000; count += 100)
      for (let turn = 0; turn < 100; turn++) found = units.query(where);
    return ((performance.now() - started) * 1000) / count;
  };
  microseconds();
  return { microseconds: microseconds(), keys: found.map(([key]) => key) };
}

process.stdout.write(JSON.stringify(files.map(run)));
