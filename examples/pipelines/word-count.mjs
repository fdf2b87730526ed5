// Counts the words in a folder of defect reports. Try it with:
//   omloop pipeline run examples/pipelines/word-count.mjs
// For a folder of your own, set REPORTS. For a large one, add --threads 4.

import { join } from 'node:path';
import { count, files, from, log, words } from 'omloop/pipelines';

const folder = process.env.REPORTS ?? join(import.meta.dirname, 'defect-reports');

export default from(files(folder))
  .flatMap(words)
  .groupBy((word) => word)
  .aggregate(count(), 'count')
  .to(log());
