export { booleanField, type Field, type Fields, numberField, type Scalar, textField } from './fields.ts';
export { type ChangeSet, Grid, type Proposal } from './grid.ts';
export type { Change, GridMap, MapOptions } from './map.ts';
export { and, not, or, type Predicate, QueryError } from './predicate.ts';
export { parseWhere } from './sql.ts';
