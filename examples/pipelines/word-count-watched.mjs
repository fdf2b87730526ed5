// Keeps a table of the words in defect reports up to date, as files come into a folder. Try it with:
//   omloop pipeline run examples/pipelines/word-count-watched.mjs
//   sqlite3 omloop-data/omloop.db 'SELECT * FROM omloop_pipeline_words ORDER BY times DESC'
// For a folder of your own, set REPORTS.

import { join } from 'node:path';
import { count, from, sqlTable, watchedFolder, words } from 'omloop/pipelines';

const folder = process.env.REPORTS ?? join(import.meta.dirname, 'defect-reports');

export default from(watchedFolder(folder))
  .flatMap(words)
  .groupBy((word) => word)
  .aggregate(count(), 'count')
  .map(({ key, value }) => ({ word: key, times: value }), 'row')
  .to(sqlTable('words', { word: 'text' }, { times: 'integer' }));
