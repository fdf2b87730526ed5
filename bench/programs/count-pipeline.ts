import { join } from 'node:path';
import { callback, count, files, from, type Total, tumbling, words } from '../../src/pipelines.ts';

/** From the environment, since each thread loads this file as it would a user's. */
const { JOB = '', FOLDER = '' } = process.env;

export const totals: (Total<string, number> & { start?: number })[][] = [];

const lines = from(files(join(FOLDER, JOB)));
const counts =
  JOB === 'words'
    ? lines
        .flatMap(words)
        .groupBy((word) => word)
        .aggregate(count())
    : lines
        .groupBy((line) => line.slice(line.indexOf(',') + 1))
        .window(tumbling<string>(900, { time: Number.parseFloat }))
        .aggregate(count());

export default counts.to(callback((records: (typeof totals)[number]) => totals.push(records)));
